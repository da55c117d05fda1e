"""House styles, as data. Code asks what a style does, and never what it is called."""

from typing import Literal

from msgspec import Struct


class Convention(Struct, frozen=True, kw_only=True):
    # A caption is a bold number over an italic title, above a figure too, where the rest of it is a note.
    titles_above: bool = False
    # A note opens with the word "Note".
    labelled_notes: bool = False
    tables_fill_line: bool = False
    # Between the last two authors of a work, in place of the language's word.
    ampersand: bool = False
    appendix_after_references: bool = False
    # In a Word file, which is the manuscript. The report's PDF always numbers them.
    numbered_headings: bool = True
    # A manuscript has a title page, centred headings and indented paragraphs, all double-spaced.
    double_spaced: bool = False
    # The language's table of words that this style replaces, such as "axis" by "function".
    vocabulary: str | None = None
    american_english: bool = False
    title_case: bool = False
    serial_comma: bool = False
    drops_leading_zero: bool = False
    # Statistics follow a comma, and do not stand in brackets; an interval then has brackets of its own.
    statistics_after_comma: bool = False
    bracketed_intervals: bool = False
    # Unless the user chooses one.
    scaling: Literal["total", "within"] = "total"
    # Means and standard deviations have a column each, and the barycentres only their coordinates.
    means_apart: bool = False
    coordinates_only: bool = False
    correlation_columns: tuple[str, ...] = ("correlation", "mean-variable")
    # Whether λ, its sum and the eigenproblem are spoken of, as the 1999 paper does.
    discusses_lambda: bool = True
    # The results go through the axes' tests in turn, and quote the numbers that SPSS users look for: the
    # barycentres, each variable's test and the hit rate of the fit.
    tests_each_axis: bool = False
    quotes_tables: bool = False
    # Axes are read by their correlations within the groups.
    reads_within: bool = False
    # A correlation from this size is named, and set in bold. At 0.5 it shares a quarter of the variance.
    salient: float = 0.5
    # Kinds of exhibit that the report does not print.
    unprinted: tuple[str, ...] = ()


CONVENTIONS = {
    "plain": Convention(),
    "apa": Convention(
        titles_above=True,
        labelled_notes=True,
        tables_fill_line=True,
        ampersand=True,
        appendix_after_references=True,
        numbered_headings=False,
        double_spaced=True,
        vocabulary="apa",
        american_english=True,
        title_case=True,
        serial_comma=True,
        drops_leading_zero=True,
        statistics_after_comma=True,
        bracketed_intervals=True,
        scaling="within",
        means_apart=True,
        coordinates_only=True,
        correlation_columns=("standardized", "within"),
        discusses_lambda=False,
        tests_each_axis=True,
        quotes_tables=True,
        reads_within=True,
        salient=0.3,
        unprinted=("arrows", "scree", "individuals", "structure"),
    ),
}
