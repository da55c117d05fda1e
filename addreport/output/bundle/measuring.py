"""A run of TeX that draws addreport's figures and fits its tables in their places in the paper.

There they have its line width, its type, its macros and its changes of style.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from ..engine import write_files
from ..figure_files import figure_pages
from ..typesetting import Compiler
from .figures import FIGURE, Drawing
from .markup import markup, templates
from .syntax import Edit, edited, environments
from .tables import TABLE, Fitting, pieces_to_measure
from .tokens import Token, Tokens, encode, source_of, typed

# What templates/bundle/measuring.tex.j2 writes in the log.
_RECORD = re.compile(r"(?m)^addreport record: (?P<exhibit>\d+)\|(?P<fields>.*)$")


class Measurements(Struct, frozen=True):
    """By the first token of each exhibit, in the order of the pages. TeX never came to the others."""

    figures: Mapping[Token, Drawing]
    tables: Mapping[Token, Fitting]


def measure(
    sources: Mapping[str, Tokens],
    other_files: Mapping[str, bytes],
    compiler: Compiler,
    notes: Mapping[str, bytes],
    scratch: Path,
) -> Measurements:
    """The first source is the main one. notes are what the paper's own passes left for the next."""
    exhibits: list[Token] = []
    pieces: dict[Token, Sequence[str]] = {}
    files = dict(other_files)
    for name, tokens in sources.items():
        edits = []
        for figure in environments(tokens, FIGURE):
            # From a file, it is read with its own character codes even inside another command's argument.
            file = f"addreport-figure-{len(exhibits)}.tex"
            files[file] = encode(source_of(tokens[figure.start : figure.end]) + markup("line_join"))
            edits.append(
                Edit(
                    figure.start,
                    figure.end,
                    typed(markup("drawn", len(exhibits), file), figure.opening.token),
                )
            )
            exhibits.append(figure.opening.token)
        for table in environments(tokens, TABLE):
            pieces[table.opening.token] = pieces_to_measure(tokens, table)
            listed = "".join(markup("group", piece) for piece in pieces[table.opening.token])
            mark = typed(markup("measured", len(exhibits), listed), table.opening.token)
            edits.append(Edit(table.closing.start, table.closing.start, mark))
            exhibits.append(table.opening.token)
        files[name] = encode(source_of(edited(tokens, edits)))
    if not exhibits:
        return Measurements({}, {})

    main = next(iter(sources))
    files[main] = templates().render("bundle/measuring.tex").encode() + files[main]
    write_files(scratch / "source", files)
    write_files(scratch / "pages", notes)
    compiled = compiler.once(scratch / "source" / main, scratch / "pages")
    pages, records = figure_pages(compiled), _records(compiled.log)
    figures, tables = {}, {}
    for number, own in records.items():
        if (token := exhibits[number]) in pieces:
            tables[token] = Fitting.of(own, pieces[token])
        else:
            _, floats, in_float = own[0]
            figures[token] = Drawing(pages[str(number)], int(floats), in_float == "true")
    return Measurements(figures, tables)


def _records(log: str) -> dict[int, list[list[str]]]:
    """Of an exhibit that is set several times, as by a command that first measures it, the last."""
    records: dict[int, list[list[str]]] = defaultdict(list)
    for found in _RECORD.finditer(log):
        fields = [field.strip() for field in found["fields"].split("|")]
        if fields == ["start"]:
            records[int(found["exhibit"])].clear()
        else:
            records[int(found["exhibit"])].append(fields)
    return records
