import datetime as dt
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook
from reading import DATA, load

import gdanim

ROWS = [["hours", "score"], [1, 50], [2, 55.5], [3, 61], [5, 70]]
SCORES = [50, 55.5, 61, 70]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book, edit=lambda xml: xml):
    """The workbook's file, with what only a spreadsheet would write put in by `edit`."""
    book.save("draft.xlsx")
    with zipfile.ZipFile("draft.xlsx") as draft, zipfile.ZipFile("book.xlsx", "w") as file:
        for name in draft.namelist():
            file.writestr(name, edit(draft.read(name).decode()))
    return "book.xlsx"


def test_a_table_may_sit_anywhere_on_its_sheet():
    rows = [["Marks of 2026"], [], *([None, *row] for row in [*ROWS, [9, "#DIV/0!"]])]
    data = load(saved(workbook(Marks=rows)))
    assert (data.x_names, data.y.tolist(), data.dropped_rows) == (("hours",), SCORES, 1)
    assert load("book.xlsx", header=3, x=2, y=3).y.tolist() == SCORES


@pytest.mark.parametrize("columns", [{}, {"x": "hours", "y": "score"}])
def test_data_on_a_later_sheet_is_pointed_to(columns):
    path = saved(workbook(About=[["Notes"], ["Rows", 4]], Empty=[], Marks=ROWS))
    with pytest.raises(gdanim.GdanimError, match=r"on 'Marks'. Give `sheet=\"Marks\"`"):
        load(path, **columns)
    for sheet in ("marks", 3):
        assert load(path, sheet=sheet, **columns).y.tolist() == SCORES
    with pytest.raises(gdanim.GdanimError, match="Did you mean 'Marks'"):
        load(path, sheet="Mark")


def test_a_hidden_sheet_is_read_only_by_name():
    book = workbook(Old=[["x", "y"], [1, 2], [2, 3]], Marks=ROWS)
    book["Old"].sheet_state, book.active = "veryHidden", 1
    path = saved(book)
    assert load(path).y.tolist() == load(path, sheet=2).y.tolist() == SCORES
    with pytest.raises(gdanim.GdanimError, match=r"more than one way.*Marks.*Old"):
        load(path, sheet=1)
    assert load(path, sheet="Old").y.tolist() == [2, 3]


def test_hidden_rows_are_left_out_and_named():
    book = workbook(Marks=ROWS)
    book["Marks"].row_dimensions[3].hidden = True
    with pytest.warns(gdanim.GdanimWarning, match=r"left out 1 row that the sheet hides.*: 3"):
        assert load(saved(book)).y.tolist() == [50, 61, 70]


def test_a_formula_counts_only_with_its_stored_value():
    book = workbook(Marks=[*ROWS, [6, "=B5+4"]])

    def storing(value, recalculate="1"):
        return lambda xml: (
            xml.replace("<v />", "<v></v>")
            .replace("<v></v>", f"<v>{value}</v>")
            .replace('fullCalcOnLoad="1"', f'fullCalcOnLoad="{recalculate}"')
        )

    assert load(saved(book, storing(74))).y[-1] == 74
    assert load(saved(book, storing(0, recalculate="0"))).y[-1] == 0
    for never_computed in ("", 0):
        with pytest.raises(gdanim.GdanimError, match=r"row 6, column 'score'.*no stored value"):
            load(saved(book, storing(never_computed)))


@pytest.mark.parametrize(
    ("number_format", "unit", "values"),
    [
        ("0.0%", "%", [7, 125]),
        ('0.00"%"', "%", [0.07, 1.25]),
        ('"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "$", [0.07, 1.25]),
        ("_-* #,##0.00\\ [$€-407]_-;\\-* #,##0.00\\ [$€-407]_-", "€", [0.07, 1.25]),
        ("[$R$-416] #,##0.00", "R$", [0.07, 1.25]),
        ("#,##0\\ _€", "", [0.07, 1.25]),
        ("[$-409]0.0", "", [0.07, 1.25]),
    ],
)
def test_a_number_format_gives_the_unit(number_format, unit, values):
    book = workbook(Sheet=[["x", "y"], [1, 0.07], [2, 1.25]])
    for cell in book["Sheet"]["B"]:
        cell.number_format = number_format
    data = load(saved(book))
    assert (data.y.tolist(), data.outcome.unit) == (values, unit)


def test_dates_booleans_and_merged_labels():
    days = [dt.date(2019, 1, 1), dt.datetime(2019, 7, 2, 12), dt.date(2021, 1, 1)]
    rows = zip(days, [True, False, True], ["a", None, "b"], [3, 5, 4], strict=True)
    book = workbook(Sheet=[["day", "paid", "group", "y"], *rows])
    book["Sheet"].merge_cells("C2:C3")
    data = load(saved(book), x=["day", "paid", "group"])
    assert data.x_names == ("day", "paid[True]", "group[b]")
    assert data.x.tolist() == [[2019, 1, 0], [2019.5, 0, 0], [2021, 1, 1]]
    book["Sheet"]["A3"] = "13/07/2019"
    with pytest.raises(gdanim.GdanimError, match=r"row 3.*not stored as a date"):
        load(saved(book), x="day")


def test_a_stray_cell_far_from_the_data_costs_nothing():
    book = workbook(Marks=ROWS)
    book["Marks"]["XFD9000"] = "note"
    path = saved(book)
    assert len(load(DATA / "stray-cell.xlsx").y) == 3
    tracemalloc.start()
    try:
        assert load(path).y.tolist() == SCORES
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_what_is_not_a_workbook_or_not_for_one_is_refused():
    Path("broken.xlsx").write_text("x,y\n1,2\n", encoding="utf-8")
    with pytest.raises(gdanim.GdanimError, match="not a readable xlsx"):
        load("broken.xlsx")
    with pytest.raises(gdanim.GdanimError, match="only for text files"):
        load(saved(workbook(Marks=ROWS)), sep=";")
