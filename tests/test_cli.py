import hashlib
import os

import pandas as pd
import pytest

from headsmith.inference.answers import SCORE_FIELDS
from newsrooms import headsmith


def test_init_and_import_work_with_no_git_identity(tmp_path):
    bare = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    bare |= {"HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ["--language", "fi", "--set", "split.test_from=2025-01-01"]
    headsmith(tmp_path, "init", "my paper", *settings, env=bare)
    root = tmp_path / "my paper"
    (root / "a.csv").write_text("id;Otsikko\n1;Hyvää päivää\n2;\n")
    columns = ["--column", "article_id=id", "--column", "headline=Otsikko"]
    assert headsmith(root / "data", "import", "articles", "../a.csv", *columns, "--json").json == {
        "table": "articles",
        "rows_read": 2,
        "rows_kept": 1,
        "dropped": {"empty headline": 1},
    }
    assert "holds real data" in headsmith(root, "simulate", fails=True).stderr
    refusal = headsmith(root, "run", "--task=effectiveness", fails=True).stderr
    assert "it needs clicks or totals" in refusal
    assert "No release is in production" in headsmith(root, "score", "Moi", fails=True).stderr
    assert headsmith(root, "releases", "list", "--json").json == []


def test_outside_a_workspace_the_remedy_is_init(tmp_path):
    assert "headsmith init DIR" in headsmith(tmp_path, "run", fails=True).stderr


def test_label_writes_the_documented_columns(simulated, tmp_path):
    headsmith(simulated, "label", "--task", "effectiveness", "--output", tmp_path / "labels.csv")
    labels = pd.read_csv(tmp_path / "labels.csv")
    assert list(labels) == ["article_id", "clicks", "read_percentage", "class", "split"]
    assert set(labels["class"].dropna()) >= {"non_effective", "appealing", "engaging", "effective"}


def test_score_keeps_a_tables_rows_and_columns_and_its_text_stays_text(released, tmp_path):
    source, result = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("id;Headline;access\n007;=Budget passes;paid\n008;;\n009;Why it matters;\n")
    headsmith(released, "score", "--input", source, "--output", result)
    scored = pd.read_csv(result, dtype=str)
    assert list(scored) == ["id", "headline", "access", *SCORE_FIELDS, "release"]
    assert scored["id"].tolist() == ["007", "008", "009"]
    assert scored["headline"][0] == "'=Budget passes"
    assert scored["p_clicks"].notna().tolist() == [True, False, True]

    for _ in range(2):
        headsmith(released, "score", "--input", result, "--output", result)
    again = pd.read_csv(result, dtype=str)
    assert again[["headline", "p_clicks"]].equals(scored[["headline", "p_clicks"]])


def test_rank_compares_within_each_test(released, tmp_path):
    (tmp_path / "in.csv").write_text("test_id,headline\n1,Rents rise\n2,Alone\n1,Why rents rise\n")
    results = headsmith(released, "rank", "--input", tmp_path / "in.csv", "--json").json["results"]
    first, alone, second = (result["p_best"] for result in results)
    assert (first + second, alone) == pytest.approx((1, 1))
    assert "[bold]Rents" in headsmith(released, "rank", "[bold]Rents", "Why").stdout


def test_a_release_records_its_lineage(released):
    [entry] = headsmith(released, "releases", "list", "--json").json
    assert (entry["status"], entry["tasks"]) == ("production", ["effectiveness", "ranking"])
    shown = headsmith(released, "releases", "show", "--json").json
    origin = shown["lineage"]["ranking"]
    table = (released.data / "tests.parquet").read_bytes()
    assert origin["data"] == {"tests": hashlib.md5(table).hexdigest()}
    assert len(origin["study"]["trials"]) == 2
    assert origin["training"]["revision"]
    assert shown["approved_by"] == "gate"
    assert "The data is simulated." in headsmith(released, "releases", "show", "1").stdout
