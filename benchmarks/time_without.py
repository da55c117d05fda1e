"""time_without.py SHORTCUT ARGUMENTS runs the command with one shortcut switched off, or with none."""

import gc
import sys

from addreport.cli import commands, process


def nothing(*_):
    pass


shortcut = sys.argv.pop(1)
if shortcut == "collector":
    gc.disable, process.leave = nothing, sys.exit
elif shortcut == "cache":
    gc.disable()
    from addreport.render.latex.cache import TemplateCache

    TemplateCache.load_bytecode = TemplateCache.dump_bytecode = nothing
elif shortcut == "early-start":
    gc.disable()
    from addreport.output import tex

    # TeX ends at once, so the report gets a run of its own.
    tex._IN_TWO_PARTS = r"\stop"
commands.run()
