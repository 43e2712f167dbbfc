"""`mmlint data` on CSV files."""

from pathlib import Path

import pytest

from tests.command import mmlint


@pytest.fixture
def table(tmp_path):
    def read(text, *words):
        Path(tmp_path, "train.csv").write_bytes(text.encode())
        return mmlint("data", "train.csv", "--format", "json", *words, cwd=tmp_path)

    return read


def classes(ran):
    return [(row["name"] or row["label"], row["count"]) for row in ran.report["splits"][0]["classes"]]


@pytest.mark.parametrize(
    "text",
    [
        "image,diagnosis,fold\na.jpg,0,2\nb.jpg,0,1\nc.jpg,1,0\n",
        'image,label,remark\na.jpg,0,"blurred,\nask again"\nb.jpg,0,\nc.jpg,1,\n',
        "image,label\na.jpg,0.0\nb.jpg,0\nc.jpg,1.0\n",
        "\ufeffBild;Label\r\na.jpg;0,0\r\nb.jpg;0,0\r\nc.jpg;1,0\r\n;\r\n",
        "sep=;\nimage;grade\na.jpg;0\nb.jpg;0\nc.jpg;1\n",
        "Labels of May, second round\n\nimage\tgrade\na.jpg\t0\nb.jpg\t0\nc.jpg\t1\n",
        ",id_code,level\n0,0a4e,0\n1,7f1c,0\n2,9b2d,1\n",
        "0.000000000000000000e+00\n0.000000000000000000e+00\n1.000000000000000000e+00\n",
        "image,grade,notes\na.jpg,0,\nb.jpg,0,\nc.jpg,1,\n",
        ",label\n0,0\n1,0\n2,1\n",
        "a.jpg,0\nb.jpg,0\nc.jpg,1",
        "0, a.jpg\n0, b.jpg\n1, c.jpg\n",
        "file,class_name,Class ID\na.jpg,dog,0\nb.jpg,dog,0\nc.jpg,cat,1\n",
        f"image,rle,target\na.jpg,{'1 2 ' * 50_000},0\nb.jpg,,0\nc.jpg,,1\n",
    ],
    ids=range(14),
)
def test_the_labels_are_found(table, text):
    ran = table(text)
    assert (classes(ran), ran.verdicts) == ([(0, 2), (1, 1)], [])


@pytest.mark.parametrize("header", ["image,breed\n", ""])
def test_names_are_numbered_in_sorted_order(table, header):
    text = header + "a.jpg,pug\nb.jpg,collie\nc.jpg,pug\n"
    assert classes(table(text)) == [("collie", 1), ("pug", 2)]
    assert table(text, "--num-classes", 1).verdicts == [("error", "label-out-of-range")]


@pytest.mark.parametrize("header", ["image,grade,site", "image,label,target"])
def test_two_likely_columns_are_named_and_one_can_be_chosen(table, header):
    text = f"{header}\na.jpg,0,1\nb.jpg,0,0\nc.jpg,1,1\n"
    _, first, second = header.split(",")
    ran = table(text)
    assert ran.status == 2
    assert f"`{first}` or `{second}`; say it with --label-column" in ran.err
    assert classes(table(text, "--label-column", first.upper())) == [(0, 2), (1, 1)]
    assert classes(table(text, "--label-column", 3)) == [(0, 1), (1, 2)]
    assert "`stage` is not one of `image`" in table(text, "--label-column", "stage").err


def test_the_report_names_the_column(table, tmp_path):
    table("image,diagnosis,fold\na.jpg,0,2\n")
    assert "the column `diagnosis`" in mmlint("data", "train.csv", cwd=tmp_path).out


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("d.jpg,", "nothing in the label column"),
        ("d.jpg,NaN", "nothing in the label column"),
        ("d.jpg,0.5", "not an integer"),
        ("d.jpg,0 1", "not an integer"),
        ("d,1.jpg,0", "more cells than the header"),
        ("Total,1", "a row of totals"),
        ("image,label", "is a header row"),
        ('"d.jpg,0\ne.jpg,1', "never closed"),
    ],
)
def test_a_faulty_row_is_located(table, row, words):
    (finding,) = table(f'image,label\n"a\n.jpg",0\nb.jpg,0\nc.jpg,1\n{row}\n').report["findings"]
    assert (finding["line"], words in finding["message"]) == (6, True)


@pytest.mark.parametrize("spelling", ["Pug", "pug.", "\uff50ug"])
def test_a_second_spelling_of_a_class_is_a_warning(table, spelling):
    (finding,) = table(f"image,breed\na.jpg,pug\nb.jpg,{spelling}\nc.jpg,pug\n").report["findings"]
    assert (finding["severity"], finding["line"]) == ("warning", 3)


def test_file_names_are_no_labels(table):
    assert table("image\na.jpg\nb.jpg\n").status == 2
