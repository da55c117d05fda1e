"""What a workbook holds beside its values."""

import datetime
import re
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from addreport import InputError

ROWS = [["zone", "x", "y"], *([f"g{i % 2}", i + 0.5, i * i + 0.25] for i in range(6))]


def book(*titles, top=0, left=0):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title in titles:
        sheet = workbook.create_sheet(title)
        for i, row in enumerate(ROWS):
            for j, cell in enumerate(row):
                sheet.cell(top + i + 1, left + j + 1, cell)
    return workbook


def saved(workbook, pattern=None, replacement=None):
    """With a change to the sheets' XML, for what openpyxl does not write."""
    workbook.save("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("data.xlsx", "w") as changed:
        for member in plain.namelist():
            xml = plain.read(member).decode()
            changed.writestr(
                member, re.sub(pattern, replacement, xml) if pattern and "sheets/" in member else xml
            )
    return "data.xlsx"


def ods(hidden=False, far=False, formula=False):
    sheet = table.Table(name="Data")
    sheet.addElement(table.TableColumn(numbercolumnsrepeated=2))
    sheet.addElement(table.TableColumn(visibility="collapse" if hidden else "visible"))
    sheet.addElement(table.TableRow(numberrowsrepeated=2))
    for i, values in enumerate(ROWS):
        sheet.addElement(row := table.TableRow(visibility="filter" if hidden and i == 2 else "visible"))
        for j, value in enumerate(values):
            if formula and (i, j) == (3, 1):
                row.addElement(table.TableCell(formula="of:=1+1"))
            elif formula and (i, j) == (4, 1):
                row.addElement(cell := table.TableCell(formula='of:=""'))
                cell.addElement(text.P())
            elif formula and i and j == 2:
                row.addElement(table.TableCell(valuetype="time", timevalue="PT03H00M00S"))
            elif isinstance(value, str):
                row.addElement(cell := table.TableCell(valuetype="string"))
                cell.addElement(text.P(text=value))
            else:
                row.addElement(table.TableCell(valuetype="float", value=value))
    if far:
        sheet.addElement(table.TableRow(numberrowsrepeated=999_990))
        sheet.addElement(row := table.TableRow())
        row.addElement(table.TableCell(numbercolumnsrepeated=1023))
        row.addElement(table.TableCell(valuetype="float", value=1))
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    document.save("data.ods")
    return "data.ods"


def hidden_xlsx():
    workbook = book("Data", top=2, left=1)
    workbook["Data"].row_dimensions[5].hidden = workbook["Data"].row_dimensions[40].hidden = True
    workbook["Data"].column_dimensions.group("D", "H", hidden=True)
    return saved(workbook)


def hidden_xls(far=False):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Data")
    for i, row in enumerate(ROWS):
        for j, cell in enumerate(row):
            sheet.write(i + 2, j + 1, cell)
    sheet.row(4).hidden = sheet.col(3).hidden = True
    if far:
        sheet.write(65535, 255, "x")
    workbook.save("data.xls")
    return "data.xls"


@pytest.mark.parametrize("write", [hidden_xlsx, hidden_xls, lambda: ods(hidden=True)])
def test_hidden_cells_are_read_and_marked(write, opened):
    source = opened(write())
    assert (source.hidden_lines, source.hidden_columns) == ((5,), ("y",))
    assert source.head.cells.rows() == [tuple(row) for row in ROWS[1:]]
    assert source.head.lines.tolist() == [4, 5, 6, 7, 8, 9]


@pytest.mark.parametrize(
    ("stored", "lines", "cells"),
    [
        ("<v/>", (3, 4), [None, None]),
        ("", (3, 4), [None, None]),
        ("<v>0</v>", (3, 4), [None, None]),
        ("<v>2</v>", None, [2, 2]),
    ],
)
def test_formulas_without_a_value_are_marked(stored, lines, cells, opened):
    workbook = book("Data")
    workbook["Data"]["C3"] = workbook["Data"]["C4"] = "=1+1"
    source = opened(saved(workbook, r"<v ?/>|<v></v>", stored))
    assert (source.uncomputed.get("y"), source.head.cells["y"][1:3].to_list()) == (lines, cells)


def test_codes_typed_as_text_keep_their_zeros(opened):
    workbook = book("Data")
    for i in range(6):
        workbook["Data"].cell(i + 2, 1, f"0{i}")
    assert opened(saved(workbook)).head.cells["zone"][:2].to_list() == ["00", "01"]


def test_a_formula_may_give_empty_text(opened):
    workbook = book("Data")
    workbook["Data"]["C3"] = '=""'
    assert not opened(saved(workbook, 'r="C3"', 'r="C3" t="str"')).uncomputed


def test_formulas_and_times_in_opendocument(opened):
    source = opened(ods(formula=True))
    assert (source.uncomputed, source.unusable) == ({"x": (6,)}, {"y": "duration"})


@pytest.mark.parametrize("error", ["#DIV/0!", "#SPILL!", "#CALC!", "#GETTING_DATA"])
def test_an_error_cell_is_a_gap_on_any_sheet(error, opened):
    workbook = book("Data")
    for cell in (workbook["Data"]["B2"], workbook.create_sheet("Notes")["A1"]):
        cell.value, cell.data_type = error, "e"
    assert opened(saved(workbook)).head.cells["x"][:2].to_list() == [None, 1.5]


def test_a_far_cell_is_named_unless_it_is_on_another_sheet(opened):
    workbook = book("Data")
    workbook.create_sheet("Notes")["XFD1048576"] = "x"
    workbook["Data"]["XFD1048576"].number_format = "0.0"
    assert opened(saved(workbook)).head.cells.shape == (6, 3)
    workbook["Data"]["ZZ1048576"] = 1
    with pytest.raises(InputError, match=r"\(Data\) reaches to cell ZZ1048576"):
        opened(saved(workbook))
    with pytest.raises(InputError, match="AMJ1000000"):
        opened(ods(far=True))
    with pytest.raises(InputError, match="IV65536"):
        opened(hidden_xls(far=True))


def test_the_blanks_before_a_stray_cell_are_not_rows_or_columns(opened):
    workbook = book("Data")
    workbook["Data"]["Z9000"] = "checked"
    whole = opened(saved(workbook)).whole()
    assert (whole.lines.tolist(), whole.cells.width) == ([2, 3, 4, 5, 6, 7, 9000], 4)


def test_the_sheet_of_new_samples_is_not_taken_for_the_data(opened):
    name = saved(book("New", "Known"))
    assert opened(name, supplementary_sheet="new").name == "data.xlsx (Known)"
    assert opened(name, None, "supplementary_sheet", supplementary_sheet="new").name == "data.xlsx (New)"
    with pytest.raises(InputError, match=r'--supplementary-sheet: there is no sheet "Nwe"'):
        opened(name, None, "supplementary_sheet", supplementary_sheet="Nwe")
    with pytest.raises(InputError, match="the only sheet"):
        opened(saved(book("Known")), supplementary_sheet="Known")
    with pytest.raises(InputError, match=r"--supplementary-sheet: a\.csv is not a workbook"):
        opened("a.csv", "a,b\n1,2\n", "supplementary_sheet", supplementary_sheet="New")


def test_a_short_sheet_does_not_stop_header(opened):
    workbook = book("Data", top=3)
    workbook.create_sheet("Notes", 0)["A1"] = "Read me"
    assert opened(saved(workbook), header=4).name == "data.xlsx (Data)"


def test_members_may_be_named_with_backslashes(opened):
    with zipfile.ZipFile(hidden_xlsx()) as plain, zipfile.ZipFile("windows.xlsx", "w") as changed:
        for member in plain.namelist():
            changed.writestr(member.replace("/", "\\"), plain.read(member))
    source = opened("windows.xlsx")
    assert (source.head.cells.shape, source.hidden_lines) == ((6, 3), (5,))


@pytest.mark.parametrize("epoch", [CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900])
def test_times_have_no_date_in_either_calendar(epoch, opened):
    workbook = book("Data")
    workbook.epoch = epoch
    moments = [
        datetime.time(9, 30),
        datetime.time(0),
        datetime.date(2020, 1, 2),
        datetime.datetime(2020, 1, 2, 3),
    ]
    for i, moment in enumerate(moments):
        workbook["Data"].cell(i + 2, 1, moment)
    cells = opened(saved(workbook)).head.cells["zone"][:4].to_list()
    assert cells == ["09:30:00", "00:00:00", "2020-01-02", "2020-01-02 03:00:00"]


def test_broken_xml_gets_a_message(opened):
    with pytest.raises(InputError, match="does not open as a workbook"):
        opened(saved(book("Data"), "</sheetData>.*", "<c"))
