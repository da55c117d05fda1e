"""A Document as one web page that needs no other file, and its main parts for a notebook."""

from functools import partial

from ..document.figure import Identity
from ..document.model import Document
from ..figures import layout as layouts
from ..figures.model import Layout
from .grid import grids
from .png_figures import LayOut
from .reading_order import Outline
from .svg import buttons, data_uri, hover_targets, svg
from .xml_templates import render

# In points. Scaled down to a phone, a figure of the page's width could not be read.
_PHONE_WIDTH = 240.0
_NOTEBOOK_WIDTH, _NOTEBOOK_TABLES = 440.0, ("eigenvalues", "barycentres", "correlations")


def web_page(document: Document, width: float, lay_out: LayOut) -> str:
    outline = Outline(document, document.printed)
    plain = outline.spell.plain
    figures = {
        name: {"wide": lay_out(figure, width), "narrow": lay_out(figure, _PHONE_WIDTH)}
        for name, figure in document.figures.items()
        if name in outline.spell.numbers
    }
    # The page lists each individual once, and the figures give its place in that list.
    listed: dict[Identity, int] = {}

    def numbered_targets(layout: Layout) -> list[tuple[float, float, int, int]]:
        return [
            (x, y, group, listed.setdefault(who, len(listed))) for x, y, group, who in hover_targets(layout)
        ]

    placed = {
        name: {size: numbered_targets(layout) for size, layout in sizes.items()}
        for name, sizes in figures.items()
    }
    return render(
        "html/report.html",
        outline=outline,
        figures=figures,
        hover_targets=placed,
        has_buttons=any(buttons(sizes["wide"]) for sizes in figures.values()),
        individuals=[(plain(who.name), plain(who.details)) for who in listed],
        svg=partial(svg, speller=outline.spell),
        grids=partial(grids, speller=outline.spell),
    )


def notebook_view(document: Document) -> str:
    """The figure is an image, since a notebook that is not trusted loses its inline SVG."""
    outline = Outline(document, numbered=())
    figure = next(item for name, item in document.figures.items() if name.startswith("overview"))
    layout = layouts.lay_out(figure, _NOTEBOOK_WIDTH)
    return render(
        "html/notebook.html",
        outline=outline,
        figure=figure,
        layout=layout,
        image=data_uri("image/svg+xml", svg(layout, figure.description, outline.spell).encode()),
        tables=[document.tables[name] for name in _NOTEBOOK_TABLES if name in document.tables],
        grids=partial(grids, speller=outline.spell),
    )
