import subprocess
import sys

import pytest

from headsmith.data.tables import TABLES
from headsmith.errors import HeadsmithError


def test_a_missing_table_is_empty_and_typed_like_a_stored_one(desk):
    assert [desk.rows(f"FROM {name}") for name in TABLES] == [[]] * len(TABLES)
    types = "SELECT column_type FROM (DESCRIBE tests)"
    expected = ["VARCHAR", "VARCHAR", "BIGINT", "BIGINT", "TIMESTAMP", "VARCHAR"]
    assert desk.column(types) == expected
    desk.add("tests", "test_id,headline,impressions,clicks\nt,A,10,1\n")
    assert desk.column(types) == expected


def test_a_table_from_a_newer_version_is_refused(desk, monkeypatch):
    monkeypatch.setattr("headsmith.data.storing.FORMAT_VERSION", 99)
    desk.add("articles", "article_id,headline\na,A\n")
    with pytest.raises(HeadsmithError, match="newer Headsmith"):
        desk.rows("FROM articles")


def test_the_schemas_load_without_pandas():
    code = "import sys, headsmith.data.tables; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
