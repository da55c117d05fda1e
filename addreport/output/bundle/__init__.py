"""A paper as a flat archive that looks the same, and holds nothing that its pages do not need.

    compile the original → flatten it → measure its exhibits → simplify → trim → check the archive

Every change is put to a trial, in which the draft is compiled as its receiver would: see trials.py.
"""

from .packing import bundle

__all__ = ["bundle"]
