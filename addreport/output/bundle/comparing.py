"""Whether two PDFs say the same."""

import os
import re
import unicodedata
from pathlib import Path

from ..pdf import page_texts

# Lines may break elsewhere. U+FFFE and U+0002 are how PDFium marks a hyphen at the end of a line.
_LAYOUT = re.compile(r"[\s\ufffe\x02\xad]|(?<=[^\W\d_])-(?=\s*[^\W\d_])")
_CONTEXT = 30


def first_difference(paper: Path, bundled: Path) -> str | None:
    """Where the second PDF first departs from the first, in words, or None if it never does."""
    pages = _bare_pages(paper)
    expected, found = "".join(pages), "".join(_bare_pages(bundled))
    if expected == found:
        return None
    place = len(os.path.commonprefix([expected, found]))  # noqa: RUF071  These are not paths.
    ends = [len("".join(pages[: count + 1])) for count in range(len(pages))]
    page = min(sum(end <= place for end in ends) + 1, len(pages))
    near = slice(max(0, place - _CONTEXT), place + _CONTEXT)
    return f'on page {page}, the paper has "{expected[near]}" and the bundle "{found[near]}"'


def _bare_pages(pdf: Path) -> list[str]:
    return [_LAYOUT.sub("", unicodedata.normalize("NFKC", text)) for text in page_texts(pdf)]
