"""The readers and the writer, on files as people save them. ` / ` parts the lines of a file."""

import csv
import io
import os
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers.datasets import data_file
from helpers.files import read_baskets, read_ratings, read_table, save_table

cases = pytest.mark.parametrize


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8", end="\n"):
        path = tmp_path / "input.csv"
        path.write_bytes((text.replace(" / ", end) + end).encode(encoding))
        return path

    return write


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def rows(table):
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


# Baskets

THREE = [["tea", "jam", "egg"], ["tea"], ["jam"]]


@cases(
    "text",
    [
        "tea,jam,egg / tea,, / jam,,",
        "tea,jam,egg / tea / jam",
        "tea;jam;egg / tea / jam",
        "tea，jam，egg / tea / jam",
        "tea , jam,egg  /  tea,tea /  / jam,NA,NA",
        '"tea,jam,egg" / "tea" / "jam"',
        "Sales in March /  / tea,jam,egg / tea / jam",
        "Sales in March,, / ,, / tea,jam,egg / tea,, / jam,,",
        "Items / tea,jam,egg / tea / jam",
        "Item 1,Item 2,Item 3 / tea,jam,egg / tea,, / jam,,",
        "Shop / ITEM1;ITEM2;ITEM3 / tea;jam;egg / tea;; / jam;;",
        "Item(s),Item 1,Item 2,Item 3 / 3,tea,jam,egg / 1,tea,, / 1,jam,,",
        ",0,1,2 / 0,tea,jam,egg / 1,tea,, / 2,jam,,",
        "Item 1,Item 2,Item 3,Remarks / tea,jam,egg,late / tea,,, / jam,,,",
        "# Exported: today / tea,jam,egg / tea / jam",
        "day,tea,jam,egg / 1,1,1,1 / 1,1,0,0 / 2,0,1,0 / Total,2,2,1",
        "InvoiceNo,tea,jam,egg / 536365,6,2,2 / 536366,12,, / 536367,,4,",
        "会员卡号,销售日期,商品名称 / 01,2024/1/2,tea / 01,2024/1/2,jam / 01,2024/1/2,egg"
        " / 02,2024/1/2,tea / 02,2024/1/3,jam",
        "0,1,2 / tea,jam,egg / tea,, / jam,,",
        "1,tea,jam,egg / 2,tea / 3,jam",
        "TID,Items / T1,tea,jam,egg / T2,tea / T3,jam",
        'TID,Items / 1,"tea, jam, egg" / 2,tea / 3,jam',
        "order,products / 1,\"['tea', 'jam', 'egg']\" / 2,['tea'] / 3,['jam']",
        "tea,jam,egg / 1,1,1 / 1,0,0 / 0,1,0",
        "tea,jam,egg / True,True,True / True,False,False / False,True,False",
        "tea;jam;egg / x;x;x / X;; / ;x;",
        "tea;jam;egg / VRAI;VRAI;VRAI / VRAI;FAUX;FAUX / FAUX;VRAI;FAUX",
        '"","items" / "1","{tea,jam,egg}" / "2","{tea}" / "3","{jam}"',
        "order,product / 1,tea / 1,jam / 1,egg / 2,NULL / 2,tea / 3,jam",
        "tea,jam,egg / 2,5,3 / 4,0,0 / 0,2,0",
        "tea,jam,egg / 1,1,1 / 1,0,0 / 0,0,0 / 0,1,0",
        ",tea,jam,egg / 0,1,1,1 / 1,1,0,0 / 2,0,1,0",
        "Till roll /  / TID,tea,jam,egg / 1,yes,yes,yes / 2,yes,no,no / 3,no,yes,no",
        "who,tea,jam,egg / Ann,1,1,1 / Bo,1,0,0 / Cy,0,1,0",
        "1,tea / 1,jam / 1,egg / 2,tea / 3,jam",
        "Kauf,Sache / 1,tea / 1,jam / 2,tea / 1,egg / 3,jam",
        "item,order / tea,A / jam,A / egg,A / tea,B / jam,C",
        "id,order_id,product / 1,7,tea / 2,7,jam / 3,7,egg / 4,8,tea / 5,9,jam",
        "Member_number,Date,itemDescription / 1,01-02-2015,tea / 1,01-02-2015,jam"
        " / 1,01-02-2015,egg / 1,05-02-2015,tea / 2,05-02-2015,jam",
        "InvoiceNo,StockCode,Description,Quantity,CustomerID / 1,85A,tea,6,17 / 1,71,jam,1,17"
        " / 1,84,egg,2,17 / C2,85A,tea,-6,17 / 3,85A,tea,1, / 3,22,,1, / 4,71,jam,2,18",
        "订单号,商品名称,数量 / 01,tea,1 / 01,jam,1 / 01,egg,2 / 1,tea,1 / 2,jam,1 / 合计,,6",
    ],
)
def test_every_layout_gives_the_same_baskets(file, text):
    assert read_baskets(file(text)) == THREE


@cases(
    ("text", "expected"),
    [
        ("tea / tea,jam / tea,jam,egg", [["tea"], ["tea", "jam"], ["tea", "jam", "egg"]]),
        ("tea /  / tea,jam", [["tea"], ["tea", "jam"]]),
        ("tea jam / tea / egg tea", [["tea", "jam"], ["tea"], ["egg", "tea"]]),
        ("tea,jam / tea,egg", [["tea", "jam"], ["tea", "egg"]]),
        ("0 1 2 3  / 4 5  / 1 4 ", [["0", "1", "2", "3"], ["4", "5"], ["1", "4"]]),
        ("I1,I2,I5 / I2,I4 / I3", [["I1", "I2", "I5"], ["I2", "I4"], ["I3"]]),
        ("007,7 / 1.10,1.1,7", [["007", "7"], ["1.10", "1.1", "7"]]),
        (
            "rye bread,tea / green tea / oat milk",
            [["rye bread", "tea"], ["green tea"], ["oat milk"]],
        ),
        ("milk 1,5%;tea / tea;jam / jam", [["milk 1,5%", "tea"], ["tea", "jam"], ["jam"]]),
        ("101,102 / 1,1 / 0,1", [["101", "102"], ["102"]]),
        ("1,0,1 / 0,1,1", [["column 1", "column 3"], ["column 2", "column 3"]]),
    ],
)
def test_items_are_not_taken_for_headers_ids_or_numbers(file, text, expected):
    assert read_baskets(file(text)) == expected


def test_quantities_are_not_items_and_what_is_dropped_is_counted(file, capsys):
    text = "invoice,item,qty / 1,tea,3 / 2,tea,1 / 2,jam,1 / 2,jam,2 / 3,egg,-1 / ,egg,1"
    assert read_baskets(file(text)) == [["tea"], ["tea", "jam"]]
    assert capsys.readouterr().out == (
        "Read 2 baskets of 2 items (long); ascii; returns left out: 1; "
        "rows with a blank left out: 1; 'item' by 'invoice'; repeats merged: 1\n"
    )


@cases(
    ("text", "message", "cure", "expected"),
    [
        (
            "store,receipt,item / A,1,tea / A,1,jam / B,1,egg",
            "basket=",
            {"basket": ["Store", "receipt"]},
            [["tea", "jam"], ["egg"]],
        ),
        (
            "1,tea,3 / 1,jam,1 / 2,egg,2",
            "basket= and item=",
            {"basket": "column 1", "item": "column 2"},
            [["tea", "jam"], ["egg"]],
        ),
        (
            "who,what / Ann,tea / Ann,jam / Bo,tea / Bo,egg",
            "layout='lines'",
            {"basket": "who", "item": "what"},
            [["tea", "jam"], ["tea", "egg"]],
        ),
        (
            "tea,jam,egg,note / 1,1,0,late / 0,0,1,",
            "Line 2.*'note'",
            {"basket": "note"},
            [["tea", "jam"], ["egg"]],
        ),
    ],
)
def test_an_ambiguous_basket_file_names_its_cure(file, text, message, cure, expected):
    with pytest.raises(ValueError, match=message):
        read_baskets(file(text))
    assert read_baskets(file(text), **cure) == expected


@cases("copies", [1, 20_000])
def test_an_open_quote_does_not_swallow_baskets(file, copies):
    with pytest.raises(ValueError, match="quote"):
        read_baskets(file('tea,jam / "big tea,jam' + " / tea,egg" * copies))


def shared(name):
    path = Path(os.environ.get("HELPERS_DATA", ""), "baskets", name).expanduser()
    if not os.environ.get("HELPERS_DATA") or not path.is_file():
        pytest.skip(f"needs baskets/{name} in the folder named by HELPERS_DATA")
    return path


@cases("name", ["groceries.csv", "groceries-long-gbk.csv"])
def test_groceries(name):
    baskets = read_baskets(shared(name))
    counts = Counter(item for basket in baskets for item in basket)
    assert (len(baskets), len(counts), max(counts.values())) == (9835, 169, 2513)


@cases("name", ["chess.dat", "mushroom.dat", "retail.dat"])
def test_fimi_files(name):
    path = shared(name)
    assert read_baskets(path) == [line.split() for line in path.read_text().splitlines()]


# Ratings


@cases("sep", [",", "::", "\t", " ", ";", "|", ", ", "   "])
@cases("header", ["userId,movieId,rating / ", "USER_ID,Film,Stars / ", ""])
def test_ratings_with_any_separator_and_header(file, sep, header):
    ratings = read_ratings(file(f"{header}1,7,4.5 / 2,7,3".replace(",", sep)))
    assert ratings.to_dict("list") == {"user": [1, 2], "item": [7, 7], "rating": [4.5, 3]}


@cases(
    "text",
    [
        "rating,title,movieId,userId / 4.5,Up,7,1 / 3,Up,7,2",
        ",user,item,rating / 0,1,7,4.5 / 1,2,7,3",
        "Kunde;Artikel;Bewertung / 1;7;4,5 / 2;7;3",
        "user item rating / 1 7 4,5 / 2 7 3",
        "user,film,verdict / 1,7,4.5 / 2,7,3",
        "sep=; / user;item;rating / 1;7;4.5 / 2;7;3",
        "Exported,today,by me / user,item,rating, / 1,7,4.5, / ,,, / 2,7,3, / 3,7,n/a, / ,7,1,",
    ],
)
def test_ratings_as_people_save_them(file, text):
    assert rows(read_ratings(file(text))) == [[1, 7, 4.5], [2, 7, 3]]


@cases(
    "ids",
    [
        ["034545104X", "0155061224"],
        ["007", "7"],
        ["+7", "7"],
        ["1.10", "1.1"],
        ["1e5", "100000"],
        ["NA", "tea"],
        ["True", "False"],
        ["12345678901234567890123", "12345678901234567890124"],
    ],
)
def test_no_id_is_altered(file, ids):
    text = '"User-ID";"ISBN";"Book-Rating" / "1";"{}";"5" / "2";"{}";"0"'.format(*ids)
    assert rows(read_ratings(file(text))) == [[1, ids[0], 5], [2, ids[1], 0]]


@cases("late", ["007", "7.0", "x7"])
def test_an_odd_id_far_down_the_file(file, late):
    text = "".join(f"{user},7,4\n" for user in range(1, 340_000)) + f"1,{late},5"
    assert read_ratings(file(text))["item"].value_counts().to_dict() == {"7": 339_999, late: 1}


@cases("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
def test_chinese_ratings(file, encoding):
    ratings = read_ratings(file("用户,商品,评分 / 甲,牛奶,5 / 乙,面包,3", encoding))
    assert rows(ratings) == [["甲", "牛奶", 5], ["乙", "面包", 3]]


@cases(
    ("first", "second", "kept"),
    [
        ("900", "80", 2),
        ("80", "80", 5),
        ("2024-10-01", "2024-9-30 08:00", 2),
        ("01.02.2024", "31.01.2024", 2),
        ("2/1/2024 9:05", "1/31/2024 10:00", 2),
        ("2024-01-01", "", 2),
    ],
)
def test_the_latest_rating_counts(file, capsys, first, second, kept):
    ratings = read_ratings(file(f"user,item,rating,date / u,a,2,{first} / u,a,5,{second}"))
    assert ratings["rating"].tolist() == [kept]
    assert "earlier repeats left out: 1" in capsys.readouterr().out


@cases(
    ("text", "message", "cure", "expected"),
    [
        ("user,item,rating / 1,7,4 /  / 2,7,good", "line 4 has 'good'", {"missing": ["good"]}, [4]),
        ("1,7,good / 2,7,3", "line 1", {"header": False, "missing": ["good"]}, [3]),
        ("user,item,price,fun / 1,7,9,4", "rating=", {"rating": "FUN"}, [4]),
        ("user,item,price,fun / 1,7,9,4", "rating=", {"rating": False}, [1]),
        ("user_id,customer_id,item,rating / 1,2,7,4", "user=", {"user": "user_id"}, [4]),
        ("1,7,978300760 / 2,7,978300761", "rating=", {"rating": False}, None),
        (
            "4,1,700 / 3,2,701",
            "rating=",
            {"rating": "column 1", "user": "column 2", "item": "column 3"},
            [4, 3],
        ),
        (
            "user,item,rating,date / u,a,2,01/02/2024 / u,a,5,02/01/2024",
            "timestamp=False",
            {"timestamp": False},
            [5],
        ),
        ("name,Alien,Up / Ann,5,3 / Bo,4,1", "item=", None, None),
        ("user,item,rating / 1,7,4 / 2,7,4,5", "Line 3 has too many cells", None, None),
        ("user,item,rating / 1,7,inf", "line 2", None, None),
    ],
)
def test_an_ambiguous_rating_file_names_its_cure(file, text, message, cure, expected):
    with pytest.raises(ValueError, match=message):
        read_ratings(file(text))
    if expected:
        assert read_ratings(file(text), **cure)["rating"].tolist() == expected


def test_rows_swallowed_by_stray_quotes_are_reported(file, capsys):
    read_ratings(file('user,item,rating / 1,"Up,4 / 2,b,3 / 3,"Al,5'))
    assert "line breaks in column 2's quotes: 2" in capsys.readouterr().out


def test_rows_without_a_rating_count_as_one(file):
    assert rows(read_ratings(file("user,item,date / u,a,5"))) == [["u", "a", 1, 5]]


def test_padding_changes_only_its_own_column(file):
    ratings = read_ratings(file("01,7,4.5e+00,978300760 / 1,+7,3,978300761"))
    assert rows(ratings) == [["01", "7", 4.5, 978300760], ["1", "+7", 3, 978300761]]


def test_a_code_for_unrated_does_not_touch_ids(file):
    assert rows(read_ratings(file("99,1,-9.5 / 2,1,99.00"), missing=[99])) == [[99, 1, -9.5]]


# Tables


def test_german_excel(file, capsys):
    table = read_table(file("Größe;Preis / 1,5;1.234,50 / 2;2.000", "cp1252"))
    assert table.to_dict("list") == {"Größe": [1.5, 2], "Preis": [1234.5, 2000]}
    assert capsys.readouterr().out == "Read 2 rows of 2 columns; cp1252\n"


@cases("end", ["\n", "\r\n", "\r"])
@cases(
    "text",
    [
        "name,age,spend / Ann,31,1234.5 / Bo,45,20",
        "Customers, 2024 /  / name,age,spend /  / Ann,31,1234.5 / ,, / Bo,45,20 /    / ,,",
        "Customers,,, / ,,, / ,name,age,spend / ,Ann,31,1234.5 / ,Bo,45,20",
        ' name , age,spend, / Ann ,31 , "$1,234.50", / Bo,４５,$20,',
        "name;age;spend / Ann;31;1\xa0234,5 / Bo;45;20 / Summe;76;1.254,5",
        "name,age,spend / Ann,31,1234.5 / Bo,45,20 / Gesamtergebnis,76,1254.5 / Source: shop,,",
        "name  age  spend /  Ann   31 1.2345e3  /   Bo   45 20",
    ],
)
def test_untidy_tables_equal_the_clean_one(file, text, end):
    table = read_table(file(text, end=end))
    assert table.to_dict("list") == {"name": ["Ann", "Bo"], "age": [31, 45], "spend": [1234.5, 20]}


@cases(
    ("text", "names", "expected"),
    [
        ("1.5,2 / 3,4", ["column 1", "column 2"], [[1.5, 2], [3, 4]]),
        ("5.1,,a / 4.9,3,b / 4,2,c", ["column 1", "column 2", "column 3"], None),
        (",x,x / 0,1,2", ["column 1", "x", "x (3)"], [[0, 1, 2]]),
        (
            "zip,land,x / 01234,NA,NA / 99999,DE,2",
            None,
            [["01234", "NA", None], ["99999", "DE", 2]],
        ),
        ("PartID,x / 1.10,1.10 / 1.1,2", None, [["1.10", 1.1], ["1.1", 2]]),
        ("n,x / 1234567890123456789,1 / ,2", None, [["1234567890123456789", 1], [None, 2]]),
        (
            '1.5  8  307\t"a b" / 2  ?  350\t"c" / 3  4  5\td',
            None,
            [[1.5, 8, 307, "a b"], [2, None, 350, "c"], [3, 4, 5, "d"]],
        ),
        ("a;b / 0,5;2.000", None, [[0.5, 2000]]),
        ("a\tb / 0.5\t2.000", None, [[0.5, 2]]),
        ('a,b / 1.234,"52,000"', None, [[1.234, 52000]]),
        ("Annual income / 15 / 16", ["Annual income"], [[15], [16]]),
        ('a,b / "x, / y",1 / "12"" pan",2', None, [["x,\ny", 1], ['12" pan', 2]]),
    ],
)
def test_cells_keep_their_meaning(file, text, names, expected):
    table = read_table(file(text))
    assert names in (None, list(table.columns))
    assert expected in (None, rows(table))


def test_amounts_of_money(file):
    table = read_table(file("Käse;Öl / 1.234,5 €;-£3 / 20 €;12,5%", "cp1252"))
    assert rows(table) == [[1234.5, -3], [20, 12.5]]


def test_a_word_among_numbers_is_reported(file, capsys):
    path = file("x,y / 1,2 / 3,about 4 / 5,6")
    assert read_table(path)["y"].tolist() == ["2", "about 4", "6"]
    assert "line 3 has 'about 4' in 'y'" in capsys.readouterr().out
    assert rows(read_table(path, missing=["about 4"])) == [[1, 2], [3, None], [5, 6]]


@cases(
    ("text", "message", "cure", "expected"),
    [
        ("a;b / 1;2.000", "2.000 in 'b'.*decimal=", {"decimal": ","}, [[1, 2000]]),
        ("a;b / 1;2.000", "decimal=", {"decimal": "."}, [[1, 2]]),
        ("land,2019,2020 / FR,1.5,2", "header=", {"header": True}, [["FR", 1.5, 2]]),
        ("0,1,2 / 1.5,2,3", "header=", {"header": True}, [[1.5, 2, 3]]),
        ("p,x / e,x", "header=", {"header": False}, [["p", "x"], ["e", "x"]]),
        ("a,b", "header=False", {"header": False}, [["a", "b"]]),
    ],
)
def test_an_ambiguous_table_names_its_cure(file, text, message, cure, expected):
    with pytest.raises(ValueError, match=message):
        read_table(file(text))
    assert rows(read_table(file(text), **cure)) == expected


def test_options_overrule_guesses(file):
    path = file("by;me / имя;x / Иван;1,5", "cp1251")
    assert read_table(path, encoding="cp1251", skip=1, sep=";").to_dict("list") == {
        "имя": ["Иван"],
        "x": [1.5],
    }
    with pytest.raises(ValueError, match="True or False"):
        read_table(path, header=0)


@cases("read", [read_table, read_ratings, read_baskets])
@cases(
    ("data", "message"),
    [(b"", "empty"), (b" \n,,\n", "empty"), (b"\xd0\xcf\x11\xe0" + bytes(99), r"\.xlsx")],
)
def test_files_without_a_table(tmp_path, read, data, message):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(ValueError, match=message):
        read(tmp_path / "f")


def test_a_workbook_names_its_sheet_or_asks(tmp_path, capsys):
    cells = [["My ratings"], [], ["user", "item", "rating"], ["007", 7, 1.234]]
    assert rows(read_ratings(workbook(tmp_path / "a.xlsx", May=cells))) == [["007", 7, 1.234]]
    assert "sheet 'May'" in capsys.readouterr().out
    path = workbook(tmp_path / "b.xlsx", May=cells, June=[["x"], [1]])
    with pytest.raises(ValueError, match=r"sheet=.*'May', 'June'"):
        read_table(path)
    assert rows(read_table(path, sheet="June")) == [[1]]


def test_a_typed_number_is_never_read_as_thousands(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=[["x", "y"], [1.234, "1,5"], [2.125, "2,5"]])
    assert rows(read_table(path)) == [[1.234, 1.5], [2.125, 2.5]]


def test_an_item_with_a_comma_stays_whole(file):
    assert read_baskets(file("Bon;Artikel / 1;Milch 3,5% / 2;Brot")) == [["Milch 3,5%"], ["Brot"]]
    path = file('order,item / 1,"Milk, whole" / 2,Tea')
    assert read_baskets(path, basket="order", item="item") == [["Milk, whole"], ["Tea"]]


@cases("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_few_chinese_names_in_an_english_file(tmp_path, encoding):
    sample = data_file("samples/till.csv")
    (tmp_path / "copy").write_bytes(sample.read_text("utf-8-sig").encode(encoding))
    assert read_baskets(tmp_path / "copy") == read_baskets(sample)


def test_blocks_are_never_cut_inside_a_quoted_cell(file, monkeypatch):
    monkeypatch.setattr("helpers.files.text.BLOCK", 50)
    path = file("n,note / " + " / ".join(f'{n},"one / two, {n}"' for n in range(200)))
    assert rows(read_table(path)) == [[n, f"one\ntwo, {n}"] for n in range(200)]


@cases("form", [(";", "utf-8"), ("\t", "utf-16"), ("|", "utf-8-sig"), (",", "utf-8"), "xlsx"])
@cases(
    ("read", "name", "sep", "encoding", "size"),
    [
        (read_table, "customers.csv", ";", "cp1252", 240),
        (read_ratings, "games.tsv", "\t", "utf-8", 2785),
        (read_baskets, "till.csv", ",", "utf-8-sig", 699),
    ],
)
def test_the_samples_saved_in_other_forms(tmp_path, read, name, sep, encoding, size, form):
    sample, copy = data_file(f"samples/{name}"), tmp_path / "copy"
    cells = list(csv.reader(sample.read_text(encoding).splitlines(), delimiter=sep))
    if form == "xlsx":
        workbook(copy, Data=cells)
    else:
        with copy.open("w", encoding=form[1], newline="") as out:
            csv.writer(out, delimiter=form[0]).writerows(cells)
    expected, found = read(sample), read(copy)
    assert len(expected) == size
    assert found == expected if read is read_baskets else found.equals(expected)


# Saving

AWKWARD = ["=1+1", "<b>", "$5 and $6", "牛奶", "@home", "-x", "007", "#REF!"]


def test_a_workbook_keeps_text_as_text(tmp_path):
    table = pd.DataFrame({"=name": AWKWARD, "x": -1.5, "big": 2**60, "gap": np.nan})
    save_table(table, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(c.value, c.data_type) for c in sheet["A"]] == [(t, "s") for t in ["=name", *AWKWARD]]
    assert [cell.value for cell in sheet[2]] == ["=1+1", -1.5, str(2**60), None]


@cases(("sep", "number"), [(",", "-1.5"), (";", "-1,5")])
def test_a_csv_has_a_bom_and_no_formulas(tmp_path, sep, number):
    save_table(pd.DataFrame({"=name": AWKWARD, "x": -1.5}), tmp_path / "out.csv", sep)
    text = (tmp_path / "out.csv").read_bytes().decode()
    names, numbers = zip(*csv.reader(io.StringIO(text), delimiter=sep), strict=True)
    assert names == ("\ufeff'=name", "'=1+1", *AWKWARD[1:4], "'@home", "'-x", *AWKWARD[6:])
    assert set(numbers[1:]) == {number}


@cases("suffix", [".csv", ".XLSX"])
def test_itemsets_and_a_named_index_are_saved(tmp_path, suffix):
    table = pd.DataFrame({"rule": [7], "if": [frozenset(["tea", "jam"])], "n": [3]})
    save_table(table.set_index("rule"), tmp_path / f"out{suffix}")
    assert rows(read_table(tmp_path / f"out{suffix}")) == [[7, "jam, tea", 3]]


@cases("size", [0, 12_000])
def test_a_long_or_empty_csv_has_one_header(tmp_path, size):
    save_table(pd.DataFrame({"x": range(size)}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split() == ["x", *map(str, range(size))]


def test_saving_refuses_an_input_and_what_excel_cannot_open(file, tmp_path):
    table = read_table(path := file("a;b / 1;2"))
    with pytest.raises(ValueError, match="not an input"):
        save_table(table, tmp_path / "other" / ".." / path.name)
    assert path.read_text() == "a;b\n1;2\n"
    for name, size in ("out.xls", 1), ("out.xlsx", 2**20):
        with pytest.raises(ValueError, match=r"\.csv"):
            save_table(pd.DataFrame({"x": range(size)}), tmp_path / name)
