"""Draws the pictures of the gallery and the README."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from addreport import analyse, write_report

DOCS = Path(__file__).parent
EXAMPLES = DOCS.parent / "examples"
ALONE = (
    r"\documentclass{article}\input{preamble}\hoffset-1in\voffset-1in\begin{document}\linewidth900pt"
    r"\setbox0\hbox{\input{figures/%s}}\pdfpagewidth\wd0 \pdfpageheight\ht0 \shipout\box0 \end{document}"
)
SEASONS = {"group_names": {"1": "Dry", "2": "Onset", "3": "Wet", "4": "Retreat"}}
# Title, data, figure and options.
GALLERY = [
    ("Overview", "iris", "overview-1-2", {"width": "440pt"}),
    ("Overview of one axis, with new samples", "two-groups", "overview-1", {"width": "440pt"}),
    ("Principal plane", "rivers", "plane-1-2", SEASONS),
    ("The variables by group", "rivers", "boxes", SEASONS),
    ("Mean variables and biplot", "rivers", "arrows-1-2", {"width": "440pt", **SEASONS}),
    ("Scree plot", "rivers", "scree", {}),
    ("Allocation regions", "iris", "regions-1-2", {"font": "sans", "axis_names": ["LD"]}),
    ("100,000 individuals", "large", "plane-1-2", {}),
    ("Black and white", "iris", "plane-1-2", {"style": "bw", "outline": "hull", "font": "times"}),
    ("The look of the 1999 paper", "rivers", "plane-1-2", {"style": "paper", "figures": "picture"}),
    ("Column width", "rivers", "circle-1-2", {"width": "252pt", "language": "es"}),
    ("Matplotlib", "wine", "plane-1-2", {"figures": "matplotlib", "outline": "star"}),
]


def pages(pdf: Path, resolution: int) -> list[Image.Image]:
    subprocess.run(["pdftoppm", "-png", "-r", str(resolution), pdf, pdf.with_suffix("")], check=True)
    return [Image.open(path) for path in sorted(pdf.parent.glob(f"{pdf.stem}-*.png"))]


def save(image: Image.Image, name: str) -> None:
    (DOCS / "images").mkdir(exist_ok=True)
    image.quantize(128, Image.Quantize.FASTOCTREE).save(DOCS / "images" / name, optimize=True)


def gallery() -> None:
    random, groups = np.random.default_rng(0), np.arange(100_000) % 4
    results = {name: analyse(EXAMPLES / name / f"{name}.csv") for name in ("iris", "wine", "two-groups")}
    results["rivers"] = analyse(EXAMPLES / "rivers/SYNTHETIC.TXT")
    results["large"] = analyse(random.normal(size=(len(groups), 3)) + 3 * np.eye(4, 3)[groups], groups + 1)
    cells = []
    for number, (title, data, figure, options) in enumerate(GALLERY, 1):
        with tempfile.TemporaryDirectory() as folder:
            write_report(results[data], folder, **options)
            command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-jobname=alone", ALONE % figure]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            save(pages(Path(folder, "alone.pdf"), 130)[0], f"gallery-{number}.png")
        shown = {key: value for key, value in options.items() if isinstance(value, str)}
        flags = " ".join(f"--{key.replace('_', '-')} {value}" for key, value in shown.items())
        usage = f"`{figure}` `{flags}`" if flags else f"`{figure}`"
        cells.append(f"**{title}**<br>{usage}<br>![{title}](images/gallery-{number}.png)")
    rows = [f"| {left} | {right} |" for left, right in zip(cells[::2], cells[1::2], strict=True)]
    lines = [
        "# Gallery\n",
        "`make gallery` draws these from the [examples](../examples/README.md), whose page credits the data. "
        "The river study and the large cloud are synthetic. "
        "[Figures](figures.md) has the rules and options.\n",
        "| | |\n|---|---|",
    ]
    (DOCS / "gallery.md").write_text("\n".join(lines + rows) + "\n", encoding="utf-8")


def first_page() -> None:
    """What the README's command gives, down to the key figure's caption."""
    with tempfile.TemporaryDirectory() as folder:
        write_report(analyse(EXAMPLES / "iris/iris.csv"), folder, pdf=True)
        page = pages(Path(folder, "report.pdf"), 90)[0]
        top = page.crop((0, round(0.05 * page.height), page.width, round(0.555 * page.height)))
        save(ImageOps.expand(top, 1, "#BBBBBB"), "report.png")


if __name__ == "__main__":
    gallery()
    first_page()
