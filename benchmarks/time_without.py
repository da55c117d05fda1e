"""time_without.py SHORTCUT ARGUMENTS runs the command with one shortcut switched off, or with none."""

import gc
import sys
from contextlib import nullcontext

from addreport.cli import commands, process


def nothing(*_):
    pass


shortcut = sys.argv.pop(1)
if shortcut == "collector":
    gc.disable, process.leave = nothing, sys.exit
elif shortcut == "cache":
    gc.disable()
    from addreport.render.latex.template_cache import TemplateCache

    TemplateCache.load_bytecode = TemplateCache.dump_bytecode = nothing
elif shortcut == "early-start":
    gc.disable()
    from addreport.output import report_pdf

    # TeX ends at once, so the report gets a run of its own.
    report_pdf._IN_TWO_PARTS = r"\stop"
elif shortcut == "head-start":
    gc.disable()
    from addreport.output.paper import Paper

    Paper.head_start = lambda *_: nullcontext()
commands.run()
