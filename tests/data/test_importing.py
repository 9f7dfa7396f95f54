import errno
from datetime import datetime

import pytest

from headsmith import fingerprints, status
from headsmith.data import storing
from headsmith.data.importing import ImportResult
from headsmith.data.tables import TABLES
from headsmith.errors import HeadsmithError
from headsmith.params import Params

ARTICLES = "article_id,url,headline\n"
CLICKS = "timestamp,session_id,article_id\n"
TESTS = "test_id,headline,impressions,clicks\n"
TOTALS = "url,clicks,period_start,period_end\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_row_is_kept_or_counted_under_a_reason(desk):
    rows = "a,,Old\na,,New\n,https://www.example.com/b/,B\nc,, \n,,D\n"
    dropped = {"empty article_id and url": 1, "empty headline": 1, "repeated in this import": 1}
    assert desk.add("articles", ARTICLES + rows) == ImportResult("articles", 5, 2, dropped)
    assert desk.rows("SELECT article_id, headline FROM articles") == [
        ("a", "New"),
        ("example.com/b", "B"),
    ]


def test_a_corrected_row_replaces_the_old_one(desk):
    desk.add("articles", ARTICLES + "a,,A\nb,,Typo\nc,,C\n")
    result = desk.add("articles", ARTICLES + "a,,A\nb,,B\n")
    assert (result.rows_kept, result.dropped) == (1, {"already imported": 1})
    assert desk.column("SELECT headline FROM articles") == ["A", "B", "C"]


def test_one_bad_file_keeps_the_good_ones_out(desk):
    with pytest.raises(HeadsmithError, match="line 2: there are more clicks than impressions"):
        desk.add("tests", TESTS + "t,A,10,1\n", TESTS + "t,B,1,10\n")
    assert desk.rows("FROM tests") == []


def test_a_correction_leaves_alone_the_columns_that_it_lacks(desk):
    desk.add("articles", "article_id,headline,section,kind\na,Typo,News,quiz\n")
    desk.add("articles", "article_id,headline,kind\na,A,\n")
    assert desk.rows("SELECT headline, section, kind FROM articles") == [("A", "News", None)]

    header = "timestamp,session_id,url"
    desk.add("clicks", f"{header},engaged_seconds,user_agent\n2025-01-01,s,/a,30,Googlebot/2.1\n")
    assert desk.add("clicks", f"{header}\n2025-01-01,s,/a\n").dropped == {"already imported": 1}
    assert desk.add("clicks", f"{header},engaged_seconds\n2025-01-01,s,/a,20\n").rows_kept == 1
    assert desk.rows("SELECT engaged_seconds, is_bot FROM clicks") == [(20, True)]


def test_a_log_imported_again_under_another_time_zone_is_corrected(desk):
    desk.add("clicks", CLICKS + "2025-01-01 09:00,r,a\n2025-01-01 12:00,s,a\n2025-01-01 14:00,,\n")
    overlapping = CLICKS + "2025-01-01 12:00,s,a\n2025-01-01 14:00,,\n2025-01-01 15:00,s,a\n"
    for _ in range(2):
        desk.add("clicks", overlapping, timezone="Europe/Helsinki")
        assert desk.column("SELECT hour(timestamp) FROM clicks ORDER BY 1") == [9, 10, 12, 13]


def test_simulated_and_real_rows_never_share_a_workspace(new_desk):
    simulated, real = ARTICLES + "sim-0-20250101-a1,,A\n", ARTICLES + "sim-cards,,B\n"
    for first, second, held in ((simulated, real, "simulated"), (real, simulated, "real")):
        desk = new_desk()
        desk.add("articles", first)
        with pytest.raises(HeadsmithError, match=f"holds {held} data"):
            desk.add("articles", second)
        assert len(desk.rows("FROM articles")) == 1


def test_imports_are_undone_one_by_one_through_dvc(versioned_desk):
    desk, data = versioned_desk, versioned_desk.workspace.data
    desk.add("articles", ARTICLES + "a,,A\n")
    before = contents(data)
    assert before[data / ".gitignore"] == b"/articles.parquet\n"
    assert desk.add("articles", ARTICLES + "a,,A\n").dropped == {"already imported": 1}
    desk.add("articles", ARTICLES + "a,,Wrong\nb,,B\n")

    assert storing.undo(desk.workspace, TABLES["articles"])
    assert contents(data) == before
    assert not storing.undo(desk.workspace, TABLES["articles"])
    assert list(contents(data)) == [data / ".gitignore"]
    with pytest.raises(HeadsmithError, match="no import of articles to undo"):
        storing.undo(desk.workspace, TABLES["articles"])


def test_a_full_disk_leaves_the_table_as_it_was(desk, monkeypatch):
    desk.add("articles", ARTICLES + "a,,A\n")
    before = contents(desk.workspace.data)

    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(type(desk.workspace), "dvc", fail)
    for table, rows in (("articles", ARTICLES + "b,,B\n"), ("tests", TESTS + "t,A,1,1\n")):
        with pytest.raises(HeadsmithError, match=r"is as it was: .*No space"):
            desk.add(table, rows)
        assert contents(desk.workspace.data) == before


@pytest.mark.parametrize("was_renamed", [False, True])
def test_the_next_import_clears_up_after_one_that_was_killed(desk, was_renamed):
    desk.add("articles", ARTICLES + "a,,A\n")
    data = desk.workspace.data
    current = f"md5: {fingerprints.of_file(data / 'articles.parquet', 'md5')}"
    old, new = ("md5: 0", current) if was_renamed else (current, "md5: 0")
    (data / storing.DRAFTS).mkdir()
    (data / "articles.parquet.dvc").write_text(old)
    (data / storing.DRAFTS / "articles.parquet.dvc").write_text(new)
    desk.add("tests", TESTS + "t,A,1,1\n")
    assert (data / "articles.parquet.dvc").read_text() == current
    assert not (data / storing.DRAFTS).exists()


@pytest.mark.parametrize("is_here", [False, True])
def test_a_table_that_is_behind_its_pointer_must_be_pulled_first(desk, is_here):
    desk.add("articles", ARTICLES + "a,,A\n")
    desk.write("outs:\n- md5: 0123\n", "data/articles.parquet.dvc")
    if not is_here:
        (desk.workspace.data / "articles.parquet").unlink()
    with pytest.raises(HeadsmithError, match="dvc pull"):
        desk.add("articles", ARTICLES + "b,,B\n")


def test_arms_with_one_headline_add_up_and_a_later_import_replaces_them(desk):
    result = desk.add("tests", TESTS + "t,A,100,5\nt,A,100,5\nt,B,90,1\nt,C,0,0\n")
    assert (result.rows_kept, result.dropped) == (3, {"no impressions": 1})
    counts = "SELECT headline, impressions, clicks FROM tests"
    assert desk.rows(counts) == [("A", 200, 10), ("B", 90, 1)]
    desk.add("tests", TESTS + "t,A,300,12\n")
    assert desk.rows(counts) == [("A", 300, 12), ("B", 90, 1)]


def test_the_upworthy_archive_is_recognised_and_its_faulty_dates_dropped(desk):
    days = ["2013-06-24 23:59", "2013-06-25 00:00", "2014-01-10 23:59", "2014-01-11 00:00"]
    header = "created_at,clickability_test_id,headline,eyecatcher_id,impressions,clicks,winner\n"
    rows = "".join(f"{day},t{i},A,photo,10,1,True\n" for i, day in enumerate(days))
    assert list(desk.add("tests", header + rows).dropped.values()) == [2]
    assert desk.rows("SELECT test_id, image_id FROM tests") == [("t0", "photo"), ("t3", "photo")]


def test_a_headline_cannot_beat_itself(desk):
    result = desk.add("preferences", "test_id,winner,loser\nt,A,B\nt,A,A\n")
    assert result.dropped == {"winner and loser are the same": 1}


def test_totals_of_separate_periods_add_up_and_the_same_period_replaces(desk):
    desk.add("totals", TOTALS + "/a,10,2025-01-01,2025-01-07\n/a,5,2025-01-08,2025-01-14\n")
    desk.add("totals", TOTALS + "/a,7,2025-01-08,2025-01-14\n")
    assert desk.rows("SELECT clicks, period_end FROM totals") == [
        (10, datetime(2025, 1, 8)),
        (7, datetime(2025, 1, 15)),
    ]


@pytest.mark.parametrize("period", ["2025-01-07,2025-01-14", "2025-01-02,2025-01-03", ","])
def test_totals_that_partly_overlap_are_refused(desk, period):
    desk.add("totals", TOTALS + "/a,10,2025-01-01,2025-01-07\n")
    with pytest.raises(HeadsmithError, match=r"line 3: the total of /a .* overlaps"):
        desk.add("totals", TOTALS + f"/b,1,{period}\n/a,5,{period}\n")


def test_totals_for_spellings_of_one_address_add_up(desk):
    desk.add("totals", "url,clicks,mean_read_seconds\n/a,30,10\n/a,30,10\n/a?utm_id=1,10,50\n")
    assert desk.rows("SELECT url, clicks, mean_read_seconds FROM totals") == [("/a", 40, 20)]


def test_totals_by_day_or_device_add_up_and_other_figures_only_correct(desk):
    rows = "/a,1,1,phone,9\n/a,2,1,phone,8\n/a,20,2,phone,8\n/a,200,2,desk,8\n"
    desk.add("totals", f"url,clicks,week,device,visitors\n{rows}")
    assert desk.column("SELECT clicks FROM totals") == [222]


def test_a_headline_is_the_same_however_its_accents_are_stored(desk):
    desk.add("tests", TESTS + "t,Caf\u00e9,10,1\n", TESTS + "t,Cafe\u0301,20,2\n")
    assert desk.rows("SELECT headline, clicks FROM tests") == [("Caf\u00e9", 2)]


def test_the_total_row_of_a_report_is_not_an_article(desk):
    assert desk.add("totals", "url,clicks\n/total,3\nTotal,3\n").dropped == {"total row": 1}


def test_views_without_a_visitor_stay_apart_and_count_once(desk):
    log = CLICKS + "".join(
        f"2025-01-01,{id},a\n" for id in ("", "-", "NULL", "(not set)", "s", "s")
    )
    desk.add("clicks", log, log)
    assert desk.add("clicks", log).rows_kept == 0
    assert desk.rows("SELECT count(*), count(session) FROM clicks") == [(5, 1)]


def test_nothing_stored_names_a_reader(desk):
    desk.add(
        "clicks",
        "timestamp,session_id,url,user_agent,ip\n"
        "2025-01-01,visitor-1,/a?email=ann,Mozilla/5.0 (X11; Linux) Firefox/130.0,192.0.2.1\n"
        "2025-01-02,visitor-1,/a,Googlebot/2.1,\n"
        "2025-01-03,visitor-1,,,\n",
    )
    [session] = desk.column("SELECT DISTINCT session FROM clicks")
    assert desk.rows(
        f"SELECT * EXCLUDE (page, names_page) FROM '{desk.workspace.data}/clicks.parquet'"
    ) == [
        (datetime(2025, 1, 1), session, None, "/a", None, False, False, "UTC"),
        (datetime(2025, 1, 2), session, None, "/a", None, True, False, "UTC"),
        (datetime(2025, 1, 3), session, None, None, None, None, False, "UTC"),
    ]


def test_clicks_need_the_key_that_the_stored_ones_have(desk, new_desk, monkeypatch):
    log, other = CLICKS + "2025-01-01,s,a\n", new_desk()
    desk.add("clicks", log)
    other.add("clicks", log)
    assert desk.rows("SELECT session FROM clicks") != other.rows("SELECT session FROM clicks")

    key = desk.workspace.key_file.read_text()
    desk.workspace.key_file.unlink()
    with pytest.raises(HeadsmithError, match="no visitor key"):
        desk.add("clicks", log)
    monkeypatch.setenv("HEADSMITH_VISITOR_KEY", "another")
    with pytest.raises(HeadsmithError, match="another visitor key"):
        desk.add("clicks", log)
    monkeypatch.setenv("HEADSMITH_VISITOR_KEY", key)
    assert desk.add("clicks", log).dropped == {"already imported": 1}


def test_status_shows_the_last_day_that_totals_cover(desk):
    desk.add("totals", TOTALS + "/a,10,2025-01-01,2025-01-31\n")
    assert f"{status.of(desk.workspace, Params()).tables['totals'].last:%F}" == "2025-01-31"
