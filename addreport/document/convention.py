"""House styles, as data. A writer asks what a style does, and never what it is called."""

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
    american_english: bool = False


CONVENTIONS = {
    "plain": Convention(),
    "apa": Convention(
        titles_above=True,
        labelled_notes=True,
        tables_fill_line=True,
        ampersand=True,
        appendix_after_references=True,
        numbered_headings=False,
        american_english=True,
    ),
}
