import pytest

from headsmith.data import matching, sql, tables
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.tasks import TASKS, labelling

ARTICLES = """article_id,url,headline
001,https://news.example/one,“Rents rise” - and so do wages
002,https://news.example/?p=2,Flood barrier approved for harbour
"""


def found(desk, table, by):
    with sql.connect() as connection:
        tables.attach(connection, desk.workspace.data)
        matching.match(connection, [table])
        return dict(connection.sql(f"SELECT {by}, article FROM {table}_matches").fetchall())


def test_traffic_imported_before_its_articles_is_matched_and_its_misses_are_shown(desk):
    pages = ["/one", "m.news.example/one/amp", "/?p=2", "/", "/", "/sport", ""]
    rows = "".join(f"2025-01-01,s{n},{page}\n" for n, page in enumerate(pages))
    desk.add("clicks", f"timestamp,session_id,url\n{rows}")
    assert matching.involving("clicks", desk.workspace.data) == []
    desk.add("articles", ARTICLES)
    [match] = matching.involving("articles", desk.workspace.data)
    assert str(match).startswith("50.0% of 6 clicks match an article. Not matched: /, /sport. ")


def test_a_pages_title_finds_the_headline_before_the_sites_name(desk):
    titles = {
        "'Rents rise' – and so do wages": 1,
        "Flood barrier approved for harbour | Local | News": 2,
        "Rents rise - News": None,
    }
    desk.add("articles", ARTICLES)
    desk.add("totals", "headline,clicks\n" + "".join(f"{title},1\n" for title in titles))
    assert found(desk, "totals", "headline") == titles


def test_a_log_may_name_its_pages_by_title(desk):
    titles = {"Flood barrier approved for harbour | News": 2, "Front page": None}
    desk.add("articles", ARTICLES)
    rows = "".join(f"2025-01-01,s,{title}\n" for title in titles)
    desk.add("clicks", f"timestamp,session_id,Title\n{rows}", columns={"headline": "Title"})
    assert found(desk, "clicks", "headline") == titles


def test_a_shortened_link_leads_to_the_article_whose_headline_a_post_quotes(desk):
    posts = {
        "At last: flood barrier approved for harbour,t.co/a": 2,
        "It will cost £40m,t.co/a": 2,
        "Something else,t.co/b": None,
    }
    desk.add("articles", ARTICLES)
    desk.add("posts", "post_id,text,url\n" + "".join(f"{n},{p}\n" for n, p in enumerate(posts)))
    assert found(desk, "posts", "text || ',' || url") == posts


@pytest.mark.parametrize(
    ("totals", "cause"),
    [
        ("article_id,clicks\n1,5\n2,5", "leading zeros"),
        ("url,clicks\nstaging.example/one,5", "another host"),
        ("article_id,clicks\nx9,5", "named like 001 or news.example/one"),
    ],
)
def test_a_join_that_matches_almost_nothing_stops_the_labelling(desk, totals, cause):
    desk.add("articles", ARTICLES)
    desk.add("totals", totals)
    with pytest.raises(HeadsmithError, match=f"only 0.0% of . totals .* Not matched: .*{cause}"):
        labelling.label(TASKS["effectiveness"], Params(), desk.workspace.data)
