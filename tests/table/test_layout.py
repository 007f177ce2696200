"""Finding the table in a file: separators, titles, headers, footers and broken lines."""

import io

import pytest

from explorer.base.errors import InputError
from explorer.table import NO_HEADER, read_cells, read_table
from explorer.table.options import Options

HEADER = "town,age,paid\n"
ROWS = "Ely,31,yes\nRye,42,no\nEly,53,no\nRye,24,yes\nEly,35,yes\nRye,46,no\n"
CLEAN = HEADER + ROWS


def read(text, **options):
    return read_table(text.encode(), **options)


def controls(table):
    return [notice.control for notice in table.notices]


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", mark) for mark in (";", "\t", "|", " ", "   ", ", ", " ; ", "，")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n", "\n,,\n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\ufeff" + CLEAN.rstrip(),
        "\n\n" + CLEAN + " " * 50 + "\n\x1a",
        CLEAN.replace(",yes", ', "yes"'),
        HEADER.replace("\n", ",\n") + ROWS,
        HEADER + ROWS.replace("\n", ",\n"),
    ],
)
def test_harmless_differences_give_the_clean_table_and_no_notice(text):
    table = read(text)
    assert table.frame.equals(read(CLEAN).frame)
    assert not table.notices


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("Members\n\n" + CLEAN, "header_row"),
        ("Members, by town, age, and fee, 2024\n" + CLEAN, "header_row"),
        ("Exported,2024-04-03,\nBy,Ann,\n" + CLEAN, "header_row"),
        ("Who,,What\n" + CLEAN, "header_row"),
        (HEADER + ",years,\n" + ROWS, "keep_notes"),
        (HEADER + ",-,\n" + ROWS, "keep_notes"),
        (HEADER + ROWS[:21] + HEADER + ROWS[21:], "keep_notes"),
        (CLEAN + "\nFigures are provisional\n", "keep_notes"),
        (CLEAN + "(6 rows)\n", "keep_notes"),
        (CLEAN + "Grand total,231,\n", "keep_totals"),
        (CLEAN + "Total for 2024,231,\n", "keep_totals"),
        (CLEAN + ",231,\n", "keep_totals"),
        (CLEAN + "Ergebnis,231,\n", "keep_totals"),
        (CLEAN + "Overall,231,yes\n", "keep_totals"),
        (CLEAN + "Total (6 orders),231,\n", "keep_totals"),
        (CLEAN + "Total,5000,\n", "keep_totals"),
        (CLEAN + "Average,38.5,\n", "keep_totals"),
        (CLEAN + "Total,,\n", "keep_totals"),
        (HEADER + "Where do you live?,How old are you?,Have you paid?\n" + ROWS, "keep_notes"),
        (HEADER + "d,c,d\n,,\n" + ROWS, "keep_notes"),
        (HEADER + "Ely Rye,continuous,no yes\n,,class\n" + ROWS, "keep_notes"),
        (CLEAN.replace(",", "\t").replace("Ely\t", "Ely\t\t\t"), "separator"),
        (CLEAN.replace(",", "\t").replace("Ely\t", "Ely   "), "separator"),
    ],
)
def test_rows_that_are_not_data_are_left_out_with_a_notice(text, control):
    table = read(text)
    assert table.frame.equals(read(CLEAN).frame)
    assert controls(table) == [control]


def test_left_out_rows_can_be_kept():
    assert len(read(CLEAN + "Total,231,\n", keep_totals=True).frame) == 7
    assert len(read(HEADER + ",years,\n" + ROWS, keep_notes=True).frame) == 7


def test_total_as_an_ordinary_label_stays():
    assert len(read("loss,cost\ntotal,5\npartial,2\ntotal,9\n").frame) == 3
    assert len(read(CLEAN + "Totnes,50,no\n").frame) == 7


def test_header_can_be_chosen_or_declined():
    assert len(read(CLEAN, header_row=NO_HEADER).frame) == 7
    assert list(read(CLEAN, header_row=2).frame) == ["Ely", "31", "yes"]


def test_labels_that_recur_are_not_a_header():
    table = read("a,x\nb,y\na,y\nb,x\n")
    assert (len(table.frame), table.options.header_row, controls(table)) == (4, NO_HEADER, ["header_row"])


def test_years_are_column_names():
    assert list(read("2022,2023,2024\n5,9,1\n7,3,8\n").frame) == ["2022", "2023", "2024"]


def test_unnamed_row_numbers_are_an_identifier():
    table = read(",size,paid\n0,5,yes\n1,9,no\n2,4,no\n")
    assert table.kinds == {"column 1": "identifier", "size": "numeric", "paid": "categorical"}


def test_options_in_force_read_the_same_table_without_notices():
    data = ("Café\n\n" + CLEAN.replace(",", ";")).encode("cp1252")
    table = read_table(data)
    again = read_table(data, **vars(table.options))
    assert (table.options.separator, table.options.header_row) == (";", 3)
    assert again.frame.equals(table.frame)
    assert not again.notices


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "Ely,5\n", "Line 8 has 2 cells"),
        (CLEAN + "Ely\n", "Line 8 has 1 cell"),
        (CLEAN + "Ely,Cambs,5,\n", "Line 8 has 4 cells"),
        (HEADER + '"a\nb",1,no\n\nc,2,no,x\n' + ROWS, "Line 5 has 4 cells"),
        (HEADER + 'Ely,1,"no\n' + ROWS, "Line 2 has a quotation mark"),
        (HEADER + 'Ely,1,"no\n' + ROWS + 'Ely,1,"no\n', "Line 2 has a quotation mark"),
        (HEADER + ROWS.replace("\n", ",\n") + "Ely,Cambs,5,no\n", "Line 8 has 4 cells"),
        ("", "empty"),
        (" \n\n", "empty"),
        (HEADER, "no data rows"),
        ("name\nAnn\nBob\nCy\n", "one column"),
        (CLEAN + "\nEly\n", "Line 9 has 1 cell"),
        ("age\n1\n2\n", "one column"),
        ("<html><table></table></html>", "HTML"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"separator": "ab"},
        {"header_row": 99},
        {"header_row": -1},
        {"decimal": "x"},
        {"date_order": "dym"},
        {"kinds": {"age": "number"}},
        {"kinds": {"height": "numeric"}},
        {"kinds": {"town": "numeric"}},
        *({name: -1.5} for name in vars(Options())),
        *({name: {"age": object()}} for name in vars(Options())),
        {"missing": -1},
        {"missing": {"age": -1}},
        {"header_row": True},
        {"keep_totals": "no"},
        {"kinds": "numeric"},
        {"order": ["a", "b"]},
        {"total_rows": [0]},
        {"total_rows": [99]},
        {"delimiter": ";"},
    ],
)
def test_unusable_options_are_refused(options):
    with pytest.raises(InputError):
        read(CLEAN, **options)


def test_binary_and_absent_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="binary"):
        read_table(bytes(range(256)) * 9)
    with pytest.raises(InputError, match="can't be opened"):
        read_table(tmp_path / "absent.csv")


def test_every_kind_of_source_reads_alike_and_can_be_read_twice(tmp_path):
    path = tmp_path / "members.csv"
    path.write_text(CLEAN)
    for source in [path, str(path), io.BytesIO(CLEAN.encode()), io.StringIO(CLEAN)] * 2:
        assert read_table(source).frame.equals(read(CLEAN).frame)
    assert (read_table(path).name, read_table(path, name="x").name) == ("members.csv", "x")


def test_cells_keep_the_text_of_the_file():
    cells = read_cells(b'Title\ncode,fee\n01,"$1,200.50"\n02,NA\n03,\n')
    assert cells.to_dict("list") == {"code": ["01", "02", "03"], "fee": ["$1,200.50", "NA", ""]}


def test_the_frame_can_be_edited():
    frame = read("a,b\n1.5,2024-04-03\n2.5,2024-04-05\n").frame
    frame.loc[0] = frame.loc[1]
    assert frame["a"].tolist() == [2.5, 2.5]


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_row_names_from_r(separator):
    text = '"size" "kind"\n"1" 5.1 "a"\n"2" 4.9 "b"\n"3" 4.7 "a"\n'.replace(" ", separator)
    table = read_table(text.encode())
    assert table.frame["size"].tolist() == [5.1, 4.9, 4.7]
    assert table.kinds == {"column 1": "identifier", "size": "numeric", "kind": "categorical"}


def test_rows_between_two_ditto_marks_are_not_lost_in_silence():
    (notice,) = read_table(b'a,b,y\n1,",x\n2,foo,y\n3,",x\n4,k,y\n').notices
    assert "runs over 3 lines that look like rows" in str(notice)
    assert not read_table(b'a,b,y\n1,"12 High St,\nLeeds",x\n2,foo,y\n').notices


def test_a_cell_too_many_in_every_row_is_not_taken_for_row_names():
    with pytest.raises(InputError, match="Line 2 has 4 cells"):
        read_table(b'name,pay,y\n"Ann",1,234,a\n"Bo",2,500,b\n"Cy",3,100,a\n')


@pytest.mark.parametrize("unknown", [",,", "?,?,?", ",-,", ", ,", '"", "",'])
@pytest.mark.parametrize("place", [0, 3, 6])
@pytest.mark.parametrize("footer", ["", "\n", "\nEly,1,no\n\nFigures are provisional\n"])
@pytest.mark.slow
def test_every_record_comes_back_for_scoring(unknown, place, footer):
    lines = ROWS.splitlines()
    lines.insert(place, unknown)
    data = (HEADER + "\n".join(lines) + "\n" + footer).encode()
    options = {"formats": read(CLEAN).formats, "every_record": True}
    frame = read_table(data, **options).frame
    assert len(frame) == len(read_cells(data, **options)) == 7 + ("Ely" in footer)
    assert frame.index[frame.isna().all(axis=1)].tolist() == [place]


@pytest.mark.parametrize("last", ["Suma,43,no", "Suma,43,", "Mean,99,no", "Totals Ltd,20,yes", "Rye,230,no"])
def test_a_last_row_that_sums_nothing_is_data(last):
    table = read(CLEAN + last)
    assert (len(table.frame), controls(table)) == (7, [])


@pytest.mark.parametrize(
    "footer",
    [
        "Alle;1.050,00;2,63;7:00:00",
        "Summe;1.050,00;;\nMean;175,00;2,63;1:10:00",
        "Alle;;;7:00:00\n\nQuelle: Amt;;;",
    ],
)
def test_totals_among_rates_times_and_notes(footer):
    rows = "".join(
        f"{'AB'[n % 2]};{50 * n},00;{n * 0.75:.2f};{n // 3}:{n % 3 * 2}0:00\n" for n in range(1, 7)
    )
    assert len(read(f"shop;sales;rate;took\n{rows.replace('.', ',')}{footer}\n").frame) == 6


def test_rows_to_leave_out_can_be_named():
    assert read(CLEAN, note_rows=[1], total_rows=[-1]).frame["age"].tolist() == [42, 53, 24, 35]
    assert len(read(CLEAN + "Total,231,\n", total_rows=[]).frame) == 7


def test_a_surveys_questions_become_titles():
    keys = ",".join(['"{""ImportId"": ""QID1""}"'] * 3)
    table = read(f'{HEADER}Town,"Your age\nin years",paid\n{keys}\n{ROWS}')
    assert [form.title for form in table.formats.values()] == ["Town", "Your age in years", None]
    assert table.frame.equals(read(CLEAN).frame)


def test_orange_declares_kinds():
    table = read(HEADER + "s,d,d\nmeta,,class\n" + ROWS + "Ely,5,?\n")
    assert table.frame["paid"].isna().sum() == 1
    assert list(table.kinds.values()) == ["identifier", "categorical", "categorical"]
    assert len(read("x,y\n" + "c,d\nc,c\n" * 3).frame) == 6


@pytest.mark.parametrize("upper", [",2023,,2024,", "town,2023,2023,2024,2024"])
def test_a_header_of_two_levels_in_text(upper):
    text = f"{upper}\ntown,age,fee,age,fee\n" + "Ely,1,2,3,4\nRye,5,6,7,8\n" * 3
    table = read(text)
    assert list(table.frame) == ["town", "2023 age", "2023 fee", "2024 age", "2024 fee"]
    assert (len(table.frame), controls(table)) == (6, ["header_levels"])
    assert list(read(text, header_row=2, header_levels=1).frame)[-1] == "fee (2)"


def test_years_with_a_gap_are_column_names_unless_they_stand_above_years():
    assert list(read("land,1991,1992,1994\nA,0,0,3\nB,0,7,1\n").frame)[1:] == ["1991", "1992", "1994"]
    assert len(read("A,1901,1950,1953\nB,1920,1944,1990\nA,1930,1931,1999\n").frame) == 3


def test_runs_of_tabs_leave_spaces_inside_cells():
    assert read("town\t\tage\nNew York \t3\nRye\t\t\t4\n").frame["town"].tolist() == ["New York", "Rye"]


def test_formats_hold_each_heading_as_written():
    formats = read("a, b ,c,,c\n1,2,3,4,5\n6,7,8,9,0\n").formats
    assert {name: (form.header, form.position) for name, form in formats.items()} == {
        "a": (None, None),
        "b": (" b ", 2),
        "c": ("c", 3),
        "column 4": ("", 4),
        "c (2)": ("c", 5),
    }
