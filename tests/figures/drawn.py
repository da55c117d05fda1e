"""Laying figures out, and reading their ink back from a PDF."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from addreport.document.inline import plain
from addreport.document.numbers import Notation
from addreport.figures.layout import lay_out
from addreport.options import ReportOptions, validate
from addreport.report.compose import compose
from tests.support import squeezed, typeset

BIG_POINTS_PER_POINT = 72 / 72.27


def specifications(result, **options):
    return compose(result.analysis, validate(ReportOptions, options)).figures


def laid_out(result, name, points=345, **options):
    return lay_out(specifications(result, **options)[name], points)


def words(text):
    return plain(text, Notation()).replace("\u00a0", " ")


def name_of(label):
    return " ".join(map(words, label.lines))


def names_in(chart):
    return {name_of(label) for label in chart.labels}


def ship_out(names, engine="pdflatex", packages="", width="345pt"):
    """Each fragment on a page of its own size, in host.pdf. Returns the log."""
    page = r"\setbox0\hbox{\input{out/figures/%s}}\pdfpagewidth\wd0 \pdfpageheight\ht0 \shipout\box0 "
    body = "".join(page % name for name in names)
    start = rf"\documentclass{{article}}{packages}\input{{out/preamble}}\hoffset-1in\voffset-1in"
    log = typeset(Path(), rf"{start}\begin{{document}}\linewidth={width} {body}\end{{document}}", engine)
    assert "Shrunk" not in log
    return log


class Ink(Struct):
    """What a page holds, in TeX points. Boxes are left, bottom, right and top."""

    glyphs: list
    shapes: np.ndarray
    leaders: np.ndarray

    @classmethod
    def of(cls, page):
        drawn = [*page.curves, *page.rects, *page.lines]
        shapes = [(shape["x0"], shape["y0"], shape["x1"], shape["y1"]) for shape in drawn]
        # Nothing else is stroked at the widths of leaders.
        fine = [shape for shape in drawn if shape["stroke"] and round(shape["linewidth"], 2) in (0.25, 0.48)]
        ends = [[(x, page.height - y) for x, y in (line["pts"][0], line["pts"][-1])] for line in fine]
        # A ligature is one glyph for several characters.
        glyphs = [
            (letter, char) for char in page.chars if char["upright"] for letter in squeezed(char["text"])
        ]
        leaders = np.reshape(ends, (-1, 2, 2))
        return cls(glyphs, np.array(shapes) / BIG_POINTS_PER_POINT, leaders / BIG_POINTS_PER_POINT)

    def boxes_of(self, text):
        """Every place where this text stands on one line, from its descenders to its capitals."""
        wanted, every = squeezed(text), "".join(letter for letter, _ in self.glyphs)
        found = []
        for start in range(len(every)):
            if every.startswith(wanted, start):
                first, last = self.glyphs[start][1], self.glyphs[start + len(wanted) - 1][1]
                baseline = first["matrix"][5]
                found.append((first["x0"], baseline - 1.4, last["x1"], baseline + 5))
        return np.reshape(found, (-1, 4)) / BIG_POINTS_PER_POINT

    def box_of(self, label, frame):
        """Where the page has this label, which must be where the layout put it."""
        x, y = frame.to_page(label.point) + label.offset
        share, boxes = {"left": 0, "center": 0.5, "right": 1}[label.align], []
        for height, line in enumerate(reversed(label.lines)):
            found = self.boxes_of(words(line))
            across = found[:, 0] + share * (found[:, 2] - found[:, 0]) - x
            here = found[np.hypot(across, found[:, 1] + 1.4 - 8 * height - y) < 1.3]
            assert len(here), f"{name_of(label)} is not at its place"
            boxes.append(here[0])
        return np.append(np.min(boxes, 0)[:2], np.max(boxes, 0)[2:])

    def has_marker(self, position, marker):
        corners = np.array(marker.corners or [[-marker.radius] * 2, [marker.radius] * 2])
        expected = np.append(position + corners.min(0), position + corners.max(0))
        return np.abs(self.shapes - expected).max(1).min() < 0.15


def distances(box, points):
    """From a box to each point."""
    return np.hypot(*np.maximum(np.maximum(box[:2] - points, points - box[2:]), 0).T)


def along(line):
    return np.linspace(line[0], line[1], 120)
