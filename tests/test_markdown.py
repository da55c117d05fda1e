"""Markdown, as Pandoc and Quarto read it."""

import json
import re
import shutil
import sys
from pathlib import Path

import docx
import pytest
from docx.oxml.ns import qn

from addreport import InputError, write_report
from tests.support import AWKWARD, IRIS, ROOT, awkward_study, run


def quarto(*arguments, **more):
    done = run("quarto", *arguments, env={"QUARTO_PYTHON": sys.executable}, **more)
    assert done.returncode == 0 and not re.search(r"\[WARNING\]|WARN:|WARNING \(", done.stderr), done.stderr
    return done.stdout


def nodes(tree):
    """Of Pandoc's syntax tree, in reading order."""
    if isinstance(tree, dict) and "t" in tree:
        yield tree
    if isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from nodes(branch)


def words(tree):
    return "".join(node.get("c", " ") for node in nodes(tree) if node["t"] in ("Str", "Space"))


def test_the_manuals_quarto_document_renders_to_html_and_word():
    manual = (ROOT / "docs/other-formats.md").read_text(encoding="utf-8")
    Path("paper.qmd").write_text(re.search(r"(?s)````markdown\n(.*?)````", manual)[1], encoding="utf-8")
    shutil.copy(IRIS, ".")
    quarto("render", "paper.qmd", "--no-execute-daemon")
    page = Path("paper.html").read_text(encoding="utf-8").partition("<main")[2].partition("</main>")[0]
    word = docx.Document("paper.docx")
    in_word = "".join(node.text for node in word.element.iter(qn("w:t")))
    for text in (re.sub(r"<[^>]*>", "", page).replace("&nbsp;", " "), in_word):
        text = " ".join(text.split())
        assert "The rule allocated 98.0% of the flowers correctly (Table 1)." in text
        assert "Table 1: Cross-validated allocation" in text and "Figure 1: Individuals and" in text
        assert " (Figure 1)." in text and "Holm’s (1979)" in text
        assert "A Simple Sequentially Rejective" in text
        assert not re.search(r"[@*\\|]|:::", text)
    assert "<strong>48</strong>" in page and 'alt="Individuals and barycentres' in page
    assert len(word.inline_shapes) == 1 and len([*word.element.iter(qn("w:tr"))]) >= 5


def test_users_text_stays_text():
    result = awkward_study()
    write_report(result, markdown=True, resolution=72, title=AWKWARD[1], author=AWKWARD[3])
    as_in_r = "--from=markdown+tex_math_single_backslash"
    tree = json.loads(quarto("pandoc", "report.md", as_in_r, "--to=json", cwd="out"))
    assert [words(tree["meta"][key]) for key in ("title", "author")] == [AWKWARD[1], AWKWARD[3]]
    cells = {words(node) for node in nodes(tree["blocks"]) if node["t"] == "Plain"}
    assert set(AWKWARD) <= cells
    prose = " ".join(words(block) for block in tree["blocks"] if block["t"] == "Para")
    assert all(name in prose for name in AWKWARD[:3])
    kinds = {node["t"] for node in nodes(tree)}
    assert kinds.isdisjoint({"RawInline", "RawBlock", "Math", "Code", "Link", "Quoted", "OrderedList"})

    # Quarto reads more than Pandoc does, such as its shortcodes.
    fragments = [result.markdown(name, resolution=72) for name in ("descriptives", "results", "plane-1-2")]
    Path("names.qmd").write_text("\n".join(["---\ntitle: T\n---\n", *fragments]), encoding="utf-8")
    quarto("render", "names.qmd", "--to", "docx")
    body = docx.Document("names.docx").element
    texts = {"".join(node.text for node in p.iter(qn("w:t"))) for p in body.iter(qn("w:p"))}
    assert set(AWKWARD) <= texts


def test_the_whole_report_has_its_numbers_images_and_references(rivers):
    names = {"NO3": {"latex": r"$\delta^{13}$C of \emph{Iris} \textbf{sp.}"}}
    write_report(rivers, markdown=True, resolution=72, language="fr", variable_names=names)
    page = quarto("pandoc", "report.md", "--citeproc", "--wrap=none", cwd="out")
    assert "<em>δ</em><sup>13</sup>C of <em>Iris</em> <strong>sp.</strong>" in page
    assert f"{rivers.eigenvalues[0]:.3f}".replace(".", ",") in page and 'id="ref-wilks1932"' in page
    for word in ("Tableau", "Figure"):
        captions = re.findall(rf"<strong>{word}\s(\d+)\.", page)
        assert captions == [str(number + 1) for number in range(len(captions))] and len(captions) > 5
    images = re.findall(r'<img src="([^"]+)"', page)
    assert len(images) == len(captions) and all(Path("out", image).is_file() for image in images)


def test_a_text_refers_only_to_what_the_document_holds(iris):
    assert "Table" not in iris.markdown("results")
    referring = iris.markdown("results", refer_to=["confusion"], language="es")
    assert re.findall(r"\w+\s\[-@\w+-.*?\]", referring) == ["Tabla\u00a0[-@tbl-confusion]"]
    assert referring._repr_markdown_() == referring
    assert iris.markdown("pairs").startswith("::: {#tbl-pairs}")
    assert iris.markdown("text/pairs").startswith("All three pairs")
    with pytest.raises(InputError, match='Did you mean "confusion"'):
        iris.markdown("confusions")
    with pytest.raises(InputError, match=r'refer_to: .* Did you mean "scree"'):
        iris.markdown("results", refer_to=["screes"])


def test_a_value_is_plain_text(iris):
    assert iris.value("eigenvalue.1") == "0.970" and iris.value("N") == "150"
    assert iris.value("loo.rate", language="es").split() == ["98,0", "%"]
    names = {"Petal width (cm)": {"latex": r"\emph{Width} $\delta$"}}
    assert "Width δ" in iris.value("claim.variables", variable_names=names)
    with pytest.raises(InputError, match=r'Did you mean "loo\.rate"'):
        iris.value("loo.rat")
