import gzip
import io
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument
from odf import table as ods

from perceptron import load
from perceptron.core.errors import InputError
from perceptron.core.settings import Settings
from perceptron.core.table_options import TableOptions
from perceptron.sources.tables import MAX_BYTES, read_table

X = [[0.21, 0.8], [0.14, 1250.5], [-0.37, 0.81], [0.3, 0.62], [0.18, 0.79], [0.09, 7]]
LABELS = ["1", "1", "1", "-1", "-1", "-1"]
BARE = "".join(f"{a},{b},{label}\n" for (a, b), label in zip(X, LABELS, strict=True))
HEADED = "hue,round,kind\n" + BARE
EUROPEAN = HEADED.replace(",", ";").replace(".", ",")


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_table(content, "t", TableOptions(**options))


def labels(data):
    return [data.classes[i] for i in data.y]


def notes(content, **options):
    return " ".join(read(content, **options).dataset.notes)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def zipped(name, content, *other_names, level=1):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        for each in (name, *other_names):
            archive.writestr(each, content)
    return saved.getvalue()


def old_excel(rows, merged=()):
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for (row, column), cell in np.ndenumerate(np.array(rows, object)):
        if cell is not None:
            sheet.write(row, column, cell)
    for top, bottom, column in merged:
        sheet.merged_ranges.append((top, bottom, column, column))
    book.save(saved)
    return saved.getvalue()


def open_document(rows, spanned=(), repeated=1):
    book, sheet, saved = opendocument.OpenDocumentSpreadsheet(), ods.Table(name="a"), io.BytesIO()
    for i, cells in enumerate(rows):
        sheet.addElement(row := ods.TableRow(numberrowsrepeated=repeated))
        for j, cell in enumerate(cells):
            more = {"numberrowsspanned": spanned[i, j]} if (i, j) in spanned else {}
            if isinstance(cell, str):
                row.addElement(ods.TableCell(valuetype="string", stringvalue=cell, **more))
            elif cell is None:
                row.addElement(ods.CoveredTableCell())
            else:
                row.addElement(ods.TableCell(valuetype="float", value=cell))
    book.spreadsheet.addElement(sheet)
    book.save(saved)
    return saved.getvalue()


def by_pandas(frame, engine, **how):
    saved = io.BytesIO()
    frame.to_excel(saved, engine=engine, **how)
    return saved.getvalue()


SHEET = [["hue", "round", "kind"], *([*x, int(y)] for x, y in zip(X, LABELS, strict=True))]
SAVED = {
    "bare": BARE,
    "spaces": BARE.replace(",", "   "),
    "indented": "  " + BARE.replace(",", " \t").replace("\n", " \n  "),
    "spaces and decimal commas": BARE.replace(",", " ").replace(".", ","),
    "space after comma": HEADED.replace(",", ", "),
    "padded quotes": '"' + HEADED.replace(",", '", "').replace("\n", '"\n"')[:-1],
    "tabs": HEADED.replace(",", "\t"),
    "doubled tabs": HEADED.replace(",", "\t").replace("0.3\t", "0.3\t\t"),
    "semicolons": EUROPEAN,
    "thousands": EUROPEAN.replace("1250", "1.250"),
    "quoted thousands": HEADED.replace("1250.5", '"1,250.5"'),
    "spaced thousands": EUROPEAN.replace("1250", "1\xa0250"),
    "one decimal point": EUROPEAN.replace("0,14", "0.14"),
    "sep line": "sep=;\n" + EUROPEAN,
    "markdown": "|hue|round|kind|\n|---|---|---|\n|"
    + BARE.replace(",", "|").replace("\n", "|\n|")[:-1],
    "bom and crlf": HEADED.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": HEADED.replace("\n", "\r"),
    "unicode text": HEADED.replace(",", "\t").encode("utf-16"),
    "typographic minus": HEADED.replace("-", "−"),
    "label spellings": HEADED.replace("0.8,1", "0.8,+1").replace("0.81,1", "0.81,1.0"),
    "titles": "Fruit data\nMeasured in May, 2024\n\n" + HEADED,
    "two-word title": "Fruit data\n" + BARE.replace(",", " "),
    "padded titles": "Fruit data,,\n,,\n" + HEADED,
    "full-width title": "Fruit, May, Vilnius\n\n" + HEADED,
    "comments": "# made by hand\n% x, y\n" + HEADED.replace("0.3,", "# pears\n#0,0,1\n0.3,"),
    "blank lines": "\n\n" + HEADED.replace("\n", "\n\n"),
    "blank header": ",,\n" + BARE,
    "numbered header": "0,1,2\n" + BARE,
    "empty columns": "," + HEADED.replace(",", ",,").replace("\n", ",\n,")[:-1],
    "trailing commas": "hue,round,kind\n" + BARE.replace("\n", ",\n"),
    "some trailing commas": HEADED.replace("-1\n", "-1,\n"),
    "units row": "hue,round,kind\ndeg,ratio,\n" + BARE,
    "repeated header": HEADED.replace("0.3,", "hue,round,kind\n0.3,"),
    "total": HEADED + "Total,1260.52,0\n",
    "total without a label": HEADED + "0.55,1260.52,\n",
    "footer": HEADED + "\nSource: our garden\n",
    "row numbers": "".join(f"{i},{row}\n" for i, row in enumerate(BARE.split(), 1)),
    "per cent": HEADED.replace(",0.", "%,0.").replace(",1250", "%,1250").replace(",7", "%,7"),
    "xlsx": workbook(Notes=[["See the next sheet"]], Data=[["Fruit"], [], *SHEET]),
    "xlsx, offset": workbook(Data=[[], *([None, *row] for row in SHEET)]),
    "xlsx, unsplit": workbook(Data=[[line] for line in HEADED.split()]),
    "xls": old_excel(SHEET),
    "ods": by_pandas(pd.DataFrame(SHEET[1:], columns=SHEET[0]), "odf", index=False, startrow=2),
    "gz": gzip.compress(EUROPEAN.encode()),
    "zip": zipped("fruit/a.csv", HEADED, "__MACOSX/fruit/._a.csv"),
    "zipped xlsx": zipped("a.xlsx", workbook(Data=SHEET), level=0),
    "arff with weights": "@relation f\n@attribute h real\n@attribute r real\n@attribute c {1,-1}\n"
    "@data\n" + BARE.replace(",1\n", ",1, {2.5}\n").replace(",-1\n", ",-1% it's a pear\n"),
    "arff": "% it's ours\n@RELATION f\n@attribute 'the hue' real\n@ATTRIBUTE r NUMERIC\n"
    "@attribute class {1,-1}\n@DATA\n% rows\n" + BARE.replace(",-1", ", '-1' % pear"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_data(content):
    table = read(content)
    for data in (table.dataset, read(content, **table.understood.to_text()).dataset):
        assert data.x.tolist() == X
        assert labels(data) == LABELS
        assert data.classes == ("1", "-1")


def test_reference_tables(reference):
    folder = reference / "tables"
    for line in (folder / "INDEX.tsv").read_text().splitlines()[1:]:
        name, _, *shape, _ = line.split("\t")
        if name.endswith(".libsvm"):
            with pytest.raises(InputError, match="libsvm"):
                load(folder / name)
            continue
        table = read((folder / name).read_bytes())
        data = table.dataset
        found = len(data.y), len(data.columns), table.headings.index(data.label) + 1
        assert (*found, len(data.classes)) == tuple(map(int, shape)), name
        again = load(folder / name, **table.understood.to_text())
        assert np.array_equal(again.x, data.x, equal_nan=True), name


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0\n0,1,0\n1,0,0\n1,1,1",
        "1 1 1\n1 -1 -1\n-1 1 -1\n-1 -1 -1",
        "a,b,out\n0,0,0\n0,1,1\n1,0,1\n1,1,0",
        "F,F,F\nF,T,F\nT,F,F\nT,T,T",
        "T,T,T\nF,T,F\nT,F,F\nF,F,F",
        "p,q,and\nF,F,F\nF,T,F\nT,F,F\nT,T,T",
        "1,2,A\n2,3,A\n4,1,B\n5,2,B",
        "1,2,A\n2,3,B\n3,1,B\n4,2,B",
        "1,5,1\n2,3,1\n3,1,0\n4,2,0",
    ],
)
def test_tiny_tables(text):
    data = read(text).dataset
    assert (len(data.y), len(data.columns), len(data.classes)) == (4, 2, 2)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1257", ("beržas", "ąžuolas")),
        ("cp1257", ("kriaušė", "obuolys")),
        ("cp1252", ("Birne", "grüner Apfel")),
        ("cp1252", ("poire mûre", "pêche")),
        ("cp1252", ("año", "mes")),
        ("cp1250", ("gruszka", "jabłko")),
        ("cp1251", ("груша", "яблоко")),
    ],
)
def test_encodings(encoding, names):
    text = labelled(*names * 5)
    for each in ("utf-8", "utf-16", "utf-16-le", encoding):
        assert read(text.encode(each)).dataset.classes == names
    assert "If letters look wrong" in notes(text.encode(encoding))
    assert read(text.encode(encoding), encoding=encoding).dataset.classes == names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1257"])
def test_the_first_accent_may_come_late(encoding):
    text = labelled(*["obuolys"] * 50_000, "kriaušė")
    assert read(text.encode(encoding)).dataset.classes == ("kriaušė", "obuolys")


@pytest.mark.parametrize("shift", range(4))
def test_a_sample_that_ends_inside_a_letter_is_still_unicode(shift):
    names = ("梨" * 50, "🍎" * 50)
    text = " " * shift + labelled(*names * 1000)
    assert read(text.encode()).dataset.classes == names


def test_a_title_may_have_several_lines():
    table = "a,b,c,kind\n" + "".join(f"{i}.5,2.{i},3.{i},{'xy'[i % 2]}\n" for i in range(9))
    titled = read('About:,"Our orchard\n\nin 1996"\n' + table)
    assert titled.dataset.fingerprint == read(table).dataset.fingerprint
    assert titled.lines[0] == 5


def test_labels_that_differ_only_in_unicode_form_are_one_class():
    apart = unicodedata.normalize("NFD", "beržas")
    assert read(labelled("beržas", "beržas", apart, "uosis")).dataset.classes == ("beržas", "uosis")


def test_a_merged_cell_holds_for_its_whole_range():
    kinds = ["apple"] * 3 + ["pear"] * 3
    frame = pd.DataFrame({"kind": kinds, "hue": np.array(X)[:, 0], "round": np.array(X)[:, 1]})
    rows = [list(frame), *([None if i % 3 else kinds[i], *x] for i, x in enumerate(X))]
    for content in (
        by_pandas(frame.set_index(["kind", "hue"]), "openpyxl"),
        open_document(rows, spanned={(1, 0): 3, (4, 0): 3}),
        old_excel(rows, [(1, 3, 0), (4, 6, 0)]),
    ):
        data = read(content).dataset
        assert (labels(data), data.x.tolist()) == (kinds, X)


def test_the_tables_that_once_failed(reference):
    folder = reference / "failing" / "tables"
    for name, (rows, features, classes) in {
        "label-first-blank-last-pixel.csv": (18, 8, "0 1 2"),
        "medziai.csv": (40, 3, "beržas ąžuolas"),
        "merged-labels.xlsx": (20, 2, "apple pear"),
        "hours.xlsx": (12, 2, "1 0"),
        "sorted-age.xlsx": (25, 2, "1 0"),
        "comments.arff": (7, 2, "x y"),
    }.items():
        data = load(folder / name)
        assert (len(data.y), len(data.features), " ".join(data.classes)) == (
            rows,
            features,
            classes,
        )
    for name, label in (("label-first-yes-no.csv", "team"), ("label-first-text.csv", "safe")):
        with pytest.raises(InputError, match=f'could be "{label}"'):
            load(folder / name)


def labelled(*names):
    return "x,kind\n" + "".join(f"{i}.5,{name}\n" for i, name in enumerate(names))


def test_case_and_spaces_are_merged_unless_case_is_plainly_used():
    sloppy = labelled("Red apple", "red  apple", " Red apple", "pear", "pear", "PEAR")
    assert read(sloppy).dataset.classes == ("pear", "Red apple")
    assert "PEAR, pear" in notes(sloppy)
    assert len(read(sloppy, case="yes").dataset.classes) == 4
    assert len(read(labelled(*"AaBb" * 3)).dataset.classes) == 4
    assert len(read(labelled(*"AaBb" * 3), case="no").dataset.classes) == 2
    assert len(read(labelled(*"AAAAaBBBB")).dataset.classes) == 2
    assert len(read(labelled(*"YyNn" * 3)).dataset.classes) == 2


def test_a_class_may_be_called_na_or_none_or_average():
    assert "NA" in read(labelled(*["EU", "NA", "AS"] * 4)).dataset.classes
    assert "None" in read(labelled("mild", "mild", "None")).dataset.classes
    assert "average" in read(labelled(*["good", "average"] * 3)).dataset.classes
    assert "total" in read(labelled(*"abab", "total"), totals="keep").dataset.classes
    rare = labelled(*"ab" * 5, "NA")
    assert "Left out line 12: no label" in notes(rare)
    assert "NA" in read(rare, na="class").dataset.classes


def test_missing_cells():
    text = "a,colour,kind\n1.5,red,x\n?,NA,x\n,None,y\n-999,red,y\n"
    data = read(text, missing="-999").dataset
    assert data.inputs == ("a", "colour=None", "colour=red")
    assert np.isnan(data.x[1:, 0]).all()
    assert data.x[:, 1:].tolist() == [[0, 1], [0, 0], [1, 0], [0, 1]]
    assert "3 missing cells" in " ".join(data.notes)


def test_a_long_table_is_read_like_a_short_one():
    data = read(EUROPEAN + EUROPEAN.partition("\n")[2] * 2000 + "?;1.250,5;1\n").dataset
    assert data.x[:-1].tolist() == X * 2001
    assert np.array_equal(data.x[-1], [np.nan, 1250.5], equal_nan=True)


def test_notes_count_the_lines_of_the_file():
    text = 'Title\n\na,note,kind\n1.5,"two\nlines",x\n\n2.5,b,\n3.5,b\n4.5,b,y\n'
    assert "line 1: above the table" in notes(text)
    assert "line 7: no label" in notes(text)
    assert "line 8: not 3 cells" in notes(text)


def test_a_typo_is_refused_until_the_user_decides():
    for text, line in ((HEADED.replace("0.14", "O.14"), 3), (BARE.replace("0.21", "c. 0.21"), 1)):
        with pytest.raises(InputError, match=f"line {line} is not a number"):
            read(text)
        assert np.isnan(read(text, numeric="1").dataset.x).sum() == 1


def test_layout_options():
    assert read(BARE, header="yes").headings == ("0.21", "0.8", "1")
    assert len(read(HEADED, skip=3).dataset.y) == 4
    unclear = "a;kind\n1,250;x\n2,500;y\n"
    assert read(unclear, decimal="comma").dataset.x.tolist() == [[1.25], [2.5]]
    assert read(unclear, decimal="point").dataset.x.tolist() == [[1250], [2500]]
    book = workbook(Big=SHEET, Small=[[1.234, "a"], [2.345, "b"]])
    assert read(book, sheet="small").dataset.x.tolist() == [[1.234], [2.345]]
    assert read(book, sheet="2").understood.sheet == "Small"


def test_arff_quotes_gaps_and_nominal_numbers():
    data = read(
        "@relation r\n@attribute \"a b\" real\n@attribute n {1,2}\n@attribute c {'it\\'s, x',ž}\n"
        "@data\n1.5,1,'it\\'s, x'\n?,2,ž\n"
    ).dataset
    assert data.inputs == ("a b", "n=1", "n=2")
    assert data.classes == ("it's, x", "ž")
    assert "line 7" in " ".join(data.notes)


def far_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


REFUSED = {
    "workbook spans": lambda: open_document([[1] * 10], repeated=10**6),
    "over the limit": lambda: gzip.compress(bytes(MAX_BYTES + 1), 1),
    "damaged, or locked": lambda: gzip.compress(HEADED.encode())[:-20],
    "empty": lambda: " \n",
    "no rows below": lambda: "a,b,c\n",
    "one column": lambda: "1\n2\n3\n",
    "one class": lambda: labelled("a", "a", "a"),
    "continuous": lambda: "a,b\n1.5,2.25\n2.5,3.5\n3.5,1.75\n0.5,9.5\n",
    "line 3 is infinite": lambda: HEADED.replace("0.14", "-inf"),
    "line 1 is infinite": lambda: BARE.replace("0.21", "inf"),
    "decimals or thousands": lambda: "a;kind\n1,250;x\n2,500;y\n",
    "both decimals and cells": lambda: "0,21835,0,81884,1\n0,14913,0,77104,-1\n",
    "Line 3 opens a quote": lambda: labelled("a", '"b', "a", "b"),
    "Line 2 opens a quote": lambda: HEADED.replace("0.21", '"0.21').replace("0.18", '0.18"'),
    "lines differ": lambda: BARE + "1,2\n3,4\n5,6,7,8\n",
    "libsvm": lambda: "+1 1:0.5 3:1\n-1 2:0.25 3:-1\n",
    "sparse ARFF": lambda: "@relation r\n@attribute a real\n@data\n{0 1}\n",
    "JSON": lambda: '[{"a": 1, "b": 2}]',
    "picture": lambda: b"\x89PNG\r\n",
    "zip archive holds 2 files": lambda: zipped("a.csv", BARE, "b.csv"),
    "damaged": lambda: workbook(Data=SHEET)[:-40],
    "unpacks": lambda: zipped("xl/workbook.xml", bytes(101 * 2**20)),
    "stray cell": far_cell,
    "200 MB": lambda: bytes(MAX_BYTES + 1),
    "rows; the limit": lambda: "1,a\n2,b\n" * 500_100,
    "features": lambda: "1.5," * 1001 + "a\n" + "2.5," * 1001 + "b\n",
    "50,001 features": lambda: ("1.5," * 50_000 + "a\n") * 2,
    "100 classes": lambda: labelled(*[f"c{i}" for i in range(101)] * 3),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause]())


def test_a_path_that_cannot_be_read(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError, match="Cannot read"):
            load(path)


def test_headings_are_unique_and_need_no_label():
    with pytest.raises(InputError, match="Set label") as refused:
        read(b"a,a,,b,\n1.5,2.5,3.5,4.5,\n")
    assert refused.value.columns == ("a", "a (2)", "column 3", "b")


def test_option_names_are_free_for_links_and_flags():
    taken = {*Settings.declared(), "v", "data", "preset", "table", "file", "digest", "out", "json"}
    assert not taken & set(TableOptions.declared())
