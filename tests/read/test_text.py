"""Encodings, outsized lines, and files that are not tables."""

import gzip
import sqlite3
import zipfile
from pathlib import Path

import docx
import numpy as np
import polars as pl
import pytest
from PIL import Image
from scipy.io import savemat

from addreport import InputError
from addreport.read import delimited
from addreport.read.source import Hint

LATIN = ["Cañas", "São João", "Évreux", "µg/L", "20 °C", "MAÇÃ", "œuf", "m²", "Ø", "wild"]
SCIENTIFIC = ["ΔlasR", "Aβ", "CO₂", "≥65", "λmax", "δ¹³C", "−1", "Москва", "東京", "Na⁺"]


def table(labels, ending="\n"):
    return f"zone,x{ending}" + "".join(f"{label},{i}.5{ending}" for i, label in enumerate(labels))


def zones(source):
    return source.whole().cells["zone"].to_list()


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_SIZE", 4000)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_labels_survive_their_encoding(encoding, opened):
    random = np.random.default_rng(0)
    for _ in range(25):
        rare = random.choice(LATIN if encoding == "cp1252" else LATIN + SCIENTIFIC, random.integers(1, 3))
        labels = random.permutation([*rare, *["north"] * random.integers(2, 30)]).tolist()
        content = table(labels, random.choice(["\n", "\r\n", "\r"])).encode(encoding)
        assert zones(opened("data.csv", content)) == labels


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding, opened, small_blocks):
    labels = ["north"] * 3000 + ["Cañas"] + ["south"] * 1000 + ["Limón"]
    assert zones(opened("data.csv", table(labels).encode(encoding))) == labels


@pytest.mark.parametrize(
    ("encoding", "label"), [("mac-roman", "Cañas"), ("cp1251", "Москва"), ("sjis", "東京")]
)
def test_any_codec_can_be_named(encoding, label, opened):
    labels = [label, "b", "c"]
    assert zones(opened("data.csv", table(labels).encode(encoding), encoding=encoding)) == labels


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("klingon", "no encoding"), ("hex", "no encoding"), ("utf8", "not all text in utf-8")],
)
def test_a_wrong_encoding_is_named(encoding, message, opened):
    with pytest.raises(InputError, match=f"--encoding.*{message}"):
        opened("data.csv", table(LATIN).encode("cp1252"), encoding=encoding)


@pytest.mark.parametrize("between", [0, 3000])
@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_joined_encodings_never_make_two_groups_of_one(encodings, between, opened, small_blocks):
    content = table(["Cañas"] + ["b"] * between).encode(encodings[0]) + "Cañas,1\n".encode(encodings[1])
    with pytest.raises(InputError, match="Save it as CSV UTF-8"):
        zones(opened("data.csv", content))


def test_na_is_a_gap_among_numbers_and_a_word_among_text(opened):
    source = opened("data.csv", table(["EU"] * 1500) + "NA,NA\n")
    (block,) = source.rest(Hint(frozenset(["x"])))
    assert (block.lines[-1], block.cells.row(-1)) == (1502, ("NA", None))


def test_lines_are_counted_past_blank_ones_and_cells_of_several(opened, small_blocks):
    labels = ["a", '"two\nlines"', *["b"] * 3000]
    lines = opened("data.csv", table(labels).replace("a,0.5\n", "a,0.5\n\n")).whole().lines
    assert lines.tolist() == [2, 4, *range(6, 3006)]


def test_skipped_columns_do_not_hide_a_row_that_is_too_long(opened):
    rows = "a,b,c\n" + "1,2,3\n" * 1500
    hint = Hint(skip=frozenset("ac"))
    assert next(iter(opened("data.csv", rows).rest(hint))).cells["b"].to_list() == ["2"] * 500
    with pytest.raises(InputError, match="line 1502, column 4"):
        list(opened("data.csv", rows + "1,2,3,4\n").rest(hint))


@pytest.mark.parametrize(
    ("rows_before", "line", "message"),
    [
        (0, "x" * 10**7, "line 2 is longer than 4 MB"),
        (200, "1," * 5 * 10**6, "line 202 is longer than 4 MB"),
        (0, "1," * 10**6, "line 2 has 1,000,001 cells"),
        (3, "x" * 10**6 + ",1", "line 5: a cell has more than 131,072 characters"),
        (2000, "1," * 10**6, "line 2002 has 1,000,001 cells"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_outsized_line_is_refused(rows_before, line, message, opened):
    with pytest.raises(InputError, match=message):
        zones(opened("data.csv", table(["a"] * rows_before) + line + "\n"))


def write_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data.csv", table("abc"))


def write_sqlite(path):
    connection = sqlite3.connect(path)
    connection.execute("create table t (x)")
    connection.close()


def write_image(kind):
    return lambda path: Image.new("RGB", (8, 8)).save(path, kind)


NOT_TABLES = {
    "a PDF document": write_image("PDF"),
    "a PNG image": write_image("PNG"),
    "a JPEG image": write_image("JPEG"),
    "image/gif": write_image("GIF"),
    "a Word document": lambda path: docx.Document().save(path),
    "a zip archive": write_zip,
    "a gzip archive": lambda path: Path(path).write_bytes(gzip.compress(b"a,b\n1,2\n")),
    "an SQLite database": write_sqlite,
    "a MATLAB file": lambda path: savemat(path, {"x": np.eye(3)}),
    "a Feather": pl.DataFrame({"x": [1]}).write_ipc,
    "an HDF5 file": lambda path: Path(path).write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(90)),
    "a TPS file of landmarks.*aligned": lambda path: Path(path).write_text("LM=2\n1.5 2\n3 4.5\nID=a\n"),
    "an HTML page": lambda path: Path(path).write_text("<html><table><tr><td>1</td></tr></table></html>"),
}


@pytest.mark.parametrize("what", NOT_TABLES)
def test_other_formats_are_refused_by_name_whatever_their_ending(what, opened):
    NOT_TABLES[what]("data.csv")
    with pytest.raises(InputError, match=what):
        opened("data.csv")


@pytest.mark.parametrize(
    ("name", "what"), [("a.numbers", "Apple Numbers"), ("a.JMP", "JMP"), ("a.mpx", "Minitab")]
)
def test_formats_without_a_signature_are_known_by_their_ending(name, what, opened):
    write_zip(name)
    with pytest.raises(InputError, match=f"{what}.*Export"):
        opened(name)


@pytest.mark.parametrize("first", ["PAR1", "MZ", "BMI", "ID3", "CDF"])
def test_a_column_may_be_named_like_a_signature(first, opened):
    assert opened("data.csv", f"{first},año\n1,2\n3,4\n").head.cells.columns == [first, "año"]


def test_a_dos_end_mark_is_no_row(opened):
    content = table(LATIN[:3], "\r\n").encode("cp1252") + b"\x1a"
    assert zones(opened("data.csv", content)) == LATIN[:3]
