from functools import partial

import pandas as pd
import pytest

from headsmith.data.frames import read_frame, write_frame
from headsmith.errors import HeadsmithError

read_workbook = partial(pd.read_excel, engine="calamine")
FORMULAS = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "{=A1}"]


def test_only_the_named_columns_are_renamed_and_text_stays_text(desk):
    path = desk.write("Story ID;HEADLINE;Access;note;note\n007;NA;Paid;;x\n001;1.50;;;\n")
    frame = read_frame(path, ["headline"], ["access", "test_id"])
    assert list(frame) == ["Story ID", "headline", "access", "note", "note (2)"]
    assert frame.fillna("").to_numpy().tolist() == [
        ["007", "NA", "Paid", "", "x"],
        ["001", "1.50", "", "", ""],
    ]


def test_a_list_of_headlines_needs_no_quotes_round_commas(desk):
    path = desk.write('headline\nRain, then sun; wind\n\n"Snow, too"\n')
    assert list(read_frame(path, ["headline"]).headline) == ["Rain, then sun; wind", "Snow, too"]


def test_a_total_row_is_not_a_headline(desk):
    path = desk.write("id,headline,clicks\n1,Total eclipse,4\nTotal,Oil,1\n,Grand total,5\n")
    assert list(read_frame(path, ["headline"]).headline) == ["Total eclipse", "Oil"]


def test_tests_whose_ids_were_rounded_are_not_taken_for_one(desk):
    with pytest.raises(HeadsmithError, match=r'line 3: test_id "6.49E\+17" .* rounded'):
        read_frame(desk.write("test_id,headline\n1,A\n6.49E+17,B\n"), ["headline"], ["test_id"])


def test_a_missing_column_lists_those_found(desk):
    with pytest.raises(HeadsmithError, match=r"no column for headline\. It has: id, title\."):
        read_frame(desk.write("id,title\n1,A\n"), ["headline"])


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl.gz", "parquet", "xlsx"])
def test_what_is_written_reads_back(tmp_path, suffix):
    headlines = ['"Café", he said', "Two\nlines", "007"]
    path = tmp_path / f"out.{suffix}"
    write_frame(pd.DataFrame({"headline": headlines, "score": [-0.5, None, 1.25]}), path)
    frame = read_frame(path, ["headline"])
    assert list(frame.headline) == headlines
    assert list(frame.score.astype(float).fillna(0)) == [-0.5, 0, 1.25]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("out.csv", ["'=1+1", "'+cmd", "'-2+3", "'@SUM(A1)", "{=A1}"]), ("out.xlsx", FORMULAS)],
)
def test_text_never_becomes_a_formula(tmp_path, name, expected):
    write_frame(pd.DataFrame({"headline": FORMULAS, "=1+1": "-5"}), tmp_path / name)
    stored = (pd.read_csv if name.endswith("csv") else read_workbook)(tmp_path / name, dtype=str)
    assert list(stored.headline) == expected
    assert (stored.columns[1], stored.iloc[0, 1]) == (expected[0], "-5")
    assert list(read_frame(tmp_path / name, ["headline"]).headline) == FORMULAS


def test_a_failed_write_leaves_the_earlier_file(desk):
    path = desk.write("earlier", "out.xlsx")
    with pytest.raises(HeadsmithError, match="Excel holds"):
        write_frame(pd.DataFrame({"body": ["x" * 40_000]}), path)
    assert path.read_text() == "earlier"
