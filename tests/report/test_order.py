"""Exhibits are numbered as they are cited, and every citation leads somewhere."""

import re
from pathlib import Path

import pytest

from addreport import __version__, analyse, write_report
from addreport.document.inline import Reference
from addreport.document.model import Paragraph
from tests.report.studies import STUDIES, document, study
from tests.support import pdf_text, sample, squeezed, typeset


def cited(blocks):
    parts = (
        part for block in blocks if isinstance(block, Paragraph) for s in block.sentences for part in s.text
    )
    return list(dict.fromkeys(name for part in parts if isinstance(part, Reference) for name in part.names))


def names(composed):
    return [exhibit.name for exhibit in composed.printed]


def assert_in_order(composed):
    blocks = [block for chapter in composed.chapters for block in chapter.blocks]
    assert cited(blocks) == names(composed)
    seen = set()
    for chapter in composed.chapters:
        own = [block.name for block in chapter.blocks if not isinstance(block, Paragraph)]
        assert own == [name for name in cited(chapter.blocks) if name not in seen]
        seen.update(own)


@pytest.mark.parametrize("name", STUDIES)
def test_exhibits_follow_their_first_citation_in_its_section(name):
    composed = document(study(name))
    assert_in_order(composed)
    assert composed.chapters[0].blocks[1].name.startswith("overview-1")
    assert "descriptives" in names(composed) and "means" not in names(composed)
    written = [paragraph for text in composed.texts.values() for paragraph in text]
    assert len({paragraph.name for paragraph in written}) == len({repr(paragraph) for paragraph in written})
    assert set(cited(written)) <= composed.exhibits.keys()


@pytest.mark.parametrize(
    ("sections", "present", "absent"),
    [
        (["summary"], "overview-1-2", "descriptives"),
        (["groups", "method"], "overview-1-2", "individuals"),
        (["variables"], "boxes", "overview-1-2"),
        (["appendix"], "coefficients", "confusion"),
        (["allocation", "appendix"], "box-m", "coefficients"),
    ],
)
def test_sections_are_selectable(iris, sections, present, absent):
    composed = document(iris, sections=tuple(sections))
    assert [chapter.name for chapter in composed.chapters] == sections
    assert present in names(composed) and absent not in names(composed)
    assert_in_order(composed)
    assert composed.texts == document(iris).texts


def test_two_groups_get_no_scree_plot_and_no_table_of_one_row():
    composed = document(study("pair"))
    assert "scree" not in names(composed)
    assert [table.name for table in composed.printed if getattr(table, "rows", 2) == 1] == []
    assert {"scree", "wilks", "eigenvalues", "distances", "means"} <= composed.exhibits.keys()


def test_the_plane_is_printed_at_full_size_only_for_the_sake_of_its_labels(rivers, iris):
    groups = next(chapter for chapter in document(rivers).chapters if chapter.name == "groups")
    assert cited(groups.blocks)[:2] == ["overview-1-2", "plane-1-2"]
    assert "plane-1-2" not in names(document(iris))


def test_a_long_table_goes_to_the_appendix_if_there_is_one():
    composed = document(study("many"))
    chapters = {chapter.name: chapter.blocks for chapter in composed.chapters}
    assert "correlations" in cited(chapters["appendix"])
    assert "correlations" not in cited(chapters["groups"])
    assert "correlations" in names(document(study("many"), sections=("groups",)))


@pytest.mark.parametrize("shape", [(40, 8, 4), (150, 3, 2), (400, 120, 30)], ids=str)
def test_one_pass_gives_final_pages_in_order_with_nothing_in_the_margin(shape):
    write_report(analyse(sample(0, *shape)), pdf=True)
    source = Path("out/report.tex").read_text(encoding="utf-8")
    for _ in range(2):
        log = typeset(Path("out"), source, name="again")
    assert re.findall(r"Overfull.*|.*Warning.*", log) == []
    text = pdf_text("out/again.pdf")
    assert text == pdf_text("out/report.pdf")
    assert not re.search(r"−0\.0+(?!\d)|NaN", text)
    assert squeezed(f"addreport {__version__}") in text
    assert __version__ in Path("out/references.bib").read_text(encoding="utf-8")
