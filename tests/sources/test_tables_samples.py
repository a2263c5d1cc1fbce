"""Tables of the kinds that people bring, made up here with the shapes of well-known ones."""

import io
from contextlib import suppress

import numpy as np
import pytest
from sklearn import datasets

from perceptron.core.errors import InputError
from perceptron.core.table_options import TableOptions
from perceptron.sources.tables import read_table

ROWS = 120


def column(kind, random):
    """Kinds: "real", "row", "code", "name", a range such as "1-3", or choices such as "a/b"."""
    if kind == "real":
        return random.normal(5, 2, ROWS).round(3)
    if kind == "row":
        return np.arange(ROWS) + 1
    if kind == "code":
        return random.integers(10_000, 9_000_000, ROWS)
    if kind == "name":
        return [f"n{i}" for i in random.permutation(ROWS)]
    if "/" in kind:
        return random.choice(kind.split("/"), ROWS)
    low, high = map(int, kind.split("-"))
    return random.integers(low, high + 1, ROWS)


def table(header, kinds):
    random = np.random.default_rng(1)
    rows = zip(*(column(kind, random) for kind in kinds.split()), strict=True)
    return (header + "\n" + "\n".join(",".join(map(str, row)) for row in rows)).strip().encode()


class Ask(int):
    """The reader must ask, and offer this column."""


# header, columns, the label's column, the columns left out
SHAPES = {
    "wine": ("", "1-3 real real 70-160 real 278-1680", 1, ()),
    "glass": ("", "row real real real 1/2/3/5/6/7", 5, (1,)),
    "zoo": ("", "name 0-1 0-1 0-1 0/2/4/6/8 0-1 1-7", Ask(7), ()),
    "car": ("", "hi/med/lo hi/med/lo 2/3/4/5more 2/4/more s/m/b unacc/acc/good/vgood", Ask(6), ()),
    "adult": ("", "17-90 gov/private/? code 1-16 m/f <=50K/>50K", Ask(6), ()),
    "ionosphere": ("", "0-1 0-0 real real g/b", Ask(5), ()),
    "pima": ("", "0-13 50-199 real 21-81 0-1", Ask(5), ()),
    "haberman": ("", "30-83 58-69 0-30 1-2", 4, ()),
    "heart": ("", "29-77 0-1 1-4 94-200 0-1 real 0-4", Ask(7), ()),
    "wdbc": ("", "code M/B real real real", 2, (1,)),
    "votes": ("", "democrat/republican y/n/? y/n/? y/n/? y/n/?", Ask(1), ()),
    "balance": ("", "L/B/R 1-5 1-5 1-5 1-5", 1, ()),
    "tic-tac-toe": ("", "x/o/b x/o/b x/o/b x/o/b positive/negative", Ask(5), ()),
    "credit": ("", "A11/A12/A13 4-72 A30/A31 real 1-2", Ask(5), ()),
    "coded letters": ("", "1-26 0-15 0-15 0-15 0-15", 1, ()),
    "pixels": ("", "0-9 0-0 0-0 0-255 0-255 0-0", 1, ()),
    "titanic": (
        "PassengerId,Survived,Pclass,Name,Sex,Age,Embarked",
        "row 0-1 1-3 name male/female real S/C/Q",
        2,
        (1, 4),
    ),
    "cancer": ('"id","diagnosis","radius","texture",', "code M/B real real", 2, (1,)),
    "advert": ("User ID,Gender,Age,Salary,Purchased", "code m/f 18-60 code 0-1", 5, (1,)),
    "tennis": ("outlook,humid,windy,play", "sun/rain/cloud hi/lo yes/no yes/no", 4, ()),
    "label inside": ("a,b,target,c", "real real 0-1 real", 3, ()),
    "x and y": ("x,y,z", "0-1 0-1 0-1", Ask(3), ()),
    "class id": ("a,b,class_id", "real real 0-2", 3, ()),
    "pandas": (",0,1,2", "row real real 0-2", 4, (1,)),
    "years": ("2019,2020,2021,group", "real real real a/b", 4, ()),
    "blank header": (",,species", "real real a/b", 3, ()),
    "R": ('"len","wid","kind"', "name real real a/b", 4, (1,)),
    "NumPy": ("# a,b,c", "real real 0-1", 3, ()),
    "mushroom": ("", "e/p x/b/s t/f k/n/g u/g/m/d/p/w/l", Ask(1), ()),
    "abalone": ("", "M/F/I real real 1-20", Ask(4), ()),
    "two words": ("safe,size,place", "no/yes real wood/lawn", Ask(1), ()),
    "constant": ("a,kind of,site", "real x/y north/north", 2, ()),
    "sorted": ("hours,sleep,ok", "row real 0-1", 3, ()),
    "houses": ("rooms,area,price", "1-5 real real", Ask(1), ()),
    "named target": ("sex,bmi,target", "0-1 real real", None, ()),
}


def unused(read):
    used = {read.dataset.label, *read.dataset.features}
    return tuple(name for name in read.headings if name not in used)


@pytest.mark.parametrize(("header", "kinds", "label", "left_out"), SHAPES.values(), ids=SHAPES)
def test_the_label_and_ids_are_found_or_asked_for(header, kinds, label, left_out):
    content = table(header, kinds)
    if label is None or isinstance(label, Ask):
        with pytest.raises(InputError, match="Set label") as asked:
            read_table(content, "t")
        assert len(asked.value.columns) == len(kinds.split())
        assert label is None or asked.value.columns[label - 1] in asked.value.labels
        return
    read = read_table(content, "t")
    assert len(read.dataset.y) == ROWS
    assert read.dataset.label == read.headings[label - 1]
    assert unused(read) == tuple(read.headings[i - 1] for i in left_out)
    again = read_table(content, "t", read.understood)
    assert again.understood == read.understood
    assert np.array_equal(again.dataset.x, read.dataset.x)


def test_each_guess_about_columns_can_be_replaced():
    content = table("id,a,b,grade,kind", "row real real 1-3 x/y")
    options = TableOptions(label="4", use="id", ignore="B", categorical="kind")
    read = read_table(content, "t", options)
    assert read.dataset.inputs == ("id", "a", "kind=x", "kind=y")
    assert (read.dataset.label, unused(read)) == ("grade", ("b",))
    assert "grade=2" in read_table(content, "t", TableOptions(categorical="grade")).dataset.inputs


@pytest.mark.parametrize("name", [name for name in SHAPES if name not in ("R", "NumPy", "cancer")])
def test_column_order_never_changes_the_label(name):
    header, kinds, *_ = SHAPES[name]
    rows = [line.split(",") for line in table(header, kinds).decode().splitlines()]
    random, width = np.random.default_rng(0), len(rows[0])
    orders = [range(width), range(width)[::-1], *(random.permutation(width) for _ in range(12))]
    chosen = set()
    for order in orders:
        content = "\n".join(",".join(row[i] for i in order) for row in rows).encode()
        with suppress(InputError):
            read = read_table(content, "t", TableOptions(header=bool(header)))
            chosen.add(order[read.headings.index(read.dataset.label)])
    assert len(chosen) <= 1


def test_a_truth_table_has_its_output_found_at_either_end():
    assert read_table(b"0,0,0\n0,1,0\n1,0,0\n1,1,1", "t").dataset.label == "column 3"
    assert read_table(b"0,0,0\n0,1,0\n0,0,1\n1,1,1", "t").dataset.label == "column 1"


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
@pytest.mark.parametrize("step", [1, -1])
def test_well_known_tables_with_no_header(name, step):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    saved = io.BytesIO()
    np.savetxt(saved, np.c_[x, y][:, ::step], delimiter=",")
    data = read_table(saved.getvalue(), "t").dataset
    assert [int(data.classes[i]) for i in data.y] == y.tolist()
    assert np.array_equal(data.x, x[:, ::step])
