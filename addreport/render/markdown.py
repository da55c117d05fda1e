"""A Document as Pandoc's Markdown: whole, with its numbers settled, or in fragments for Quarto to number."""

import json
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from ..document.inline import joined
from ..document.model import Document, Exhibit
from ..document.table import Table
from ..errors import InputError, suggestion
from ..figures.layout import lay_out
from ..options import ReportOptions
from .grid import Grid, grids
from .manuscript import chosen_exhibits
from .markdown_text import escaped, inline, paragraph
from .png_figures import Picture, draw_pictures
from .reading_order import Caption, Outline
from .styled_text import Run
from .svg import data_uri

_IMAGES = "report-figures"
# The line of Pandoc's Word files, in ems of Times, less what their wider type and cell margins take.
_LINE = 33.0
# Pandoc shares the line out by the dashes under the heads. The spare ones are for its margins.
_DASHES_PER_EM, _SPARE_DASHES = 3, 1


class Markdown(str):
    """Quarto and notebooks display it formatted."""

    def _repr_markdown_(self) -> str:
        return str(self)


def markdown_files(document: Document, pictures: Mapping[str, Picture]) -> dict[str, bytes]:
    outline = Outline(document, document.printed)
    spell, files = outline.spell, {}
    front = {"title": inline(spell(document.title)), "author": inline(spell(document.author))}
    front = {key: paragraph(value) for key, value in front.items() if value}
    front |= {"lang": outline.locale, "bibliography": "references.bib"}
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in front.items())
    blocks = ["\n".join(["---", *lines, "---"])]
    for section in outline.sections():
        blocks.append(f"# {inline(section.heading)}")
        if section.name == "references":
            blocks.append("::: {#refs}\n:::")
            continue
        for _, block in section.blocks:
            if isinstance(block, tuple):
                blocks.append(paragraph(inline(block)))
            elif isinstance(block, Table):
                blocks += _captioned(_panels(block, outline), outline.caption(block), is_above=True)
            else:
                picture, path = pictures[block.name], f"{_IMAGES}/{block.name}.png"
                files[path], image = picture.png, _image(picture, path, block.description)
                blocks += _captioned(
                    [image], outline.caption(picture.layout), document.convention.titles_above
                )
    return {"report.md": _source(blocks).encode(), **files}


def fragment(document: Document, options: ReportOptions, name: str, refer_to: Sequence[str]) -> Markdown:
    """By its name, or with its folder, as in "text/variables". An exhibit goes before a text of its name."""
    referred = chosen_exhibits(document, [refer_to] if isinstance(refer_to, str) else refer_to, "refer_to")
    outline = Outline(document, list(referred.values()))
    texts = {item.name: [item] for some in document.texts.values() for item in some} | {**document.texts}
    for folder, exhibits in (("tables/", document.tables), ("figures/", document.figures)):
        if exhibit := exhibits.get(name.removeprefix(folder)):
            return Markdown(_source(_float(exhibit, outline, options)))
    if (paragraphs := texts.get(name.removeprefix("text/"))) is None:
        advice = suggestion(name, [*document.exhibits, *texts])
        raise InputError(f'There is no table, figure or text "{name}". {advice}')

    def refer(run: Run) -> str:
        return f"[-@{_label(referred[run.target])}]"

    return Markdown(_source([paragraph(inline(outline.prose(item), refer)) for item in paragraphs]))


def _source(blocks: Sequence[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _label(exhibit: Exhibit) -> str:
    return f"{'tbl' if isinstance(exhibit, Table) else 'fig'}-{exhibit.name}"


def _float(exhibit: Exhibit, outline: Outline, options: ReportOptions) -> list[str]:
    """Quarto takes the last paragraph of such a division for its caption."""
    if isinstance(exhibit, Table):
        body, caption = _panels(exhibit, outline), outline.caption(exhibit)
    else:
        picture = draw_pictures([exhibit], options, lay_out)[exhibit.name]
        body = [_image(picture, data_uri("image/png", picture.png), exhibit.description)]
        caption = outline.caption(picture.layout)
    note, title = (paragraph(inline(runs)) for runs in (caption.note, caption.title))
    return [f"::: {{#{_label(exhibit)}}}", *body, title, ":::", note]


def _captioned(body: list[str], caption: Caption, is_above: bool) -> list[str]:
    title = f"**{caption.word}\u00a0{caption.number}.** {inline(caption.title)}"
    return [title, *body, paragraph(inline(caption.note))] if is_above else [*body, title]


def _image(picture: Picture, source: str, description: str) -> str:
    """With no text between its brackets, Pandoc gives it no caption of its own."""
    return f'![]({source}){{width={picture.layout.width:.0f}pt fig-alt="{escaped(description)}"}}'


def _panels(table: Table, outline: Outline) -> list[str]:
    """A pipe table has one row of heads, so each head starts with its spanner."""
    colon = outline.document.words["colon"]
    columns = [replace(column, head=joined(colon, [column.spanner, column.head])) for column in table.columns]
    return ["\n".join(_lines(grid)) for grid in grids(replace(table, columns=columns), outline.spell, _LINE)]


def _lines(grid: Grid) -> Iterator[str]:
    dashes = ("-" * round(_DASHES_PER_EM * column.least + _SPARE_DASHES) for column in grid.columns)
    rules = [f":{rule}" if c.is_text else f"{rule}:" for c, rule in zip(grid.columns, dashes, strict=True)]
    heads = [inline(column.head) for column in grid.columns]
    for cells in (heads, rules, *(map(inline, row) for row in grid.rows)):
        yield f"| {' | '.join(cells)} |"
