import gzip
import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headsmith.data import markup, urls
from headsmith.data.importing import import_files
from headsmith.errors import HeadsmithError

NOON = datetime(2025, 1, 14, 12)
ARTICLE = "SELECT article_id, url, headline, published_at, body FROM articles"
BODY = "Rents rose 5%.\n\nTenants & owners differ."
VIEWS = "SELECT timestamp, url, engaged_seconds, is_ping FROM clicks ORDER BY ALL"
TOTALS = "SELECT coalesce(url, headline), clicks, mean_read_seconds FROM totals"
POSTS = "SELECT post_id, text, url, reposts, likes, posted_at FROM posts"


def test_wordpress_rest_gives_plain_text_and_no_drafts(desk):
    content = (
        "<!-- wp:paragraph --><p>Rents <b>r</b>ose\n5%.</p><script>track()</script>"
        "<figure><figcaption>A house</figcaption></figure><p>Tenants &amp; owners differ.</p>"
    )
    post = {
        "id": 7,
        "date_gmt": "2025-01-14T12:00:00",
        "link": "https://news.example/rents/",
        "status": "publish",
        "type": "post",
        "title": {"rendered": "Rents &#8211; up"},
        "content": {"rendered": content, "protected": False},
    }
    others = [{"status": "draft"}, {"content": {"protected": True}}, {"type": "page"}]
    posts = [post, *(post | {"id": n} | other for n, other in enumerate(others))]
    result = desk.add("articles", json.dumps(posts), name="posts.json", timezone="Asia/Tokyo")
    assert result.dropped == {"not published": 1, "password-protected": 1, "not a post": 1}
    assert desk.rows(ARTICLE) == [("7", "news.example/rents", "Rents – up", NOON, BODY)]


def wxr_item(id, status="publish", kind="post", password="", gmt="2025-01-14 12:00:00"):
    return f"""<item><title>Rents &amp; more</title><link>https://news.example/?p={id}</link>
    <content:encoded><![CDATA[[caption id="a"]<img src="a"> A house[/caption]Rents <em>rose</em> 5%.

    Tenants &amp; owners differ.]]></content:encoded>
    <wp:post_id>{id}</wp:post_id><wp:post_date>2025-01-14 14:00:00</wp:post_date>
    <wp:post_date_gmt>{gmt}</wp:post_date_gmt><wp:status>{status}</wp:status>
    <wp:post_type>{kind}</wp:post_type><wp:post_password>{password}</wp:post_password>
    <category domain="post_tag">flats</category><category domain="category">Homes</category>
    <wp:comment><wp:comment_author_email>ann@example.com</wp:comment_author_email></wp:comment>
    </item>"""


def rss(*items):
    return f"""\n<?xml version="1.0" encoding="UTF-8"?><rss xmlns:wp="http://wordpress.org/export/1.2/"
    xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>News</title>
    {"".join(items)}</channel></rss>"""


def test_wordpress_export_gives_only_published_posts(desk):
    export = rss(
        wxr_item(1),
        wxr_item(2, gmt="0000-00-00 00:00:00"),
        wxr_item(3, status="draft"),
        wxr_item(4, password="secret"),
        wxr_item(5, kind="nav_menu_item"),
    )
    result = desk.add("articles", export, name="site.xml", timezone="Europe/Helsinki")
    assert result.dropped == {"not published": 1, "password-protected": 1, "not a post": 1}
    assert desk.rows(ARTICLE) == [
        (id, f"news.example?p={id}", "Rents & more", NOON, BODY) for id in "12"
    ]
    assert desk.column("SELECT section FROM articles") == ["Homes"] * 2


RSS = rss(
    "<item><title>Rents rise</title><link>https://news.example/?p=1&amp;utm_source=rss</link>"
    "<pubDate>Tue, 14 Jan 2025 07:00:00 EST</pubDate><description>Rents rose.</description>"
    "<content:encoded>Rents rose [&amp;#8230;]</content:encoded></item>"
)
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:1</id><title>Rents rise</title>
<link rel="replies" href="https://news.example/c"/><link href="https://news.example/?p=1"/>
<published>2025-01-14T14:00:00+02:00</published><updated>2025-02-01T00:00:00Z</updated>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Rents rose 5%.</p>
<p>Tenants &amp; owners differ.</p></div></content></entry></feed>"""


@pytest.mark.parametrize(("feed", "body"), [(RSS, None), (ATOM, BODY)], ids=["rss", "atom"])
def test_a_feed_gives_a_body_only_where_it_has_the_whole_article(desk, feed, body):
    desk.add("articles", feed, name="feed.xml")
    assert desk.rows(ARTICLE) == [(*["news.example?p=1"] * 2, "Rents rise", NOON, body)]


def test_feeds_give_no_drafts_or_protected_posts(desk):
    control = '<app:control xmlns:app="urn:app"><app:draft>yes</app:draft></app:control>'
    draft = ATOM.replace("<title>", f"{control}<title>")
    form = RSS.replace("Rents rose [", "&lt;form action='/wp-login.php?action=postpass'> [")
    assert desk.add("articles", draft, name="a.xml").dropped == {"not published": 1}
    assert desk.add("articles", form, name="a.xml").dropped == {"password-protected": 1}


@pytest.mark.parametrize("order", [1, -1])
def test_a_feed_and_the_cms_give_one_article_in_either_order(desk, order):
    for export in [RSS, rss(wxr_item(1))][::order]:
        desk.add("articles", export, name="site.xml")
    assert desk.rows("SELECT article_id, body FROM articles") == [("1", BODY)]


def ga4_event(name, second, user="1.2", number=str, **params):
    params = {"page_location": "https://news.example/a", "ga_session_id": 5} | params
    return {
        "event_timestamp": number((1736856000 + second) * 10**6),
        "event_name": name,
        "user_pseudo_id": user,
        "event_params": [
            {
                "key": key,
                "value": {"string_value": v} if isinstance(v, str) else {"int_value": number(v)},
            }
            for key, v in params.items()
        ],
    }


@pytest.mark.parametrize("suffix", ["json", "parquet"])
def test_ga4_events_become_views_and_the_time_spent_on_them(desk, suffix):
    number = str if suffix == "json" else int
    events = [
        ga4_event("session_start", 0, number=number),
        ga4_event("page_view", 0, number=number),
        ga4_event("scroll", 9, number=number, engagement_time_msec=1500),
        ga4_event("user_engagement", 9, number=number, engagement_time_msec="4000"),
        ga4_event("page_view", 20, "3.4", number),
        ga4_event("page_view", 30, None, number),
    ]
    path = desk.write("\n".join(map(json.dumps, events)), f"events.{suffix}")
    if suffix == "parquet":
        pq.write_table(pa.Table.from_pylist(events), path)
    assert import_files(desk.workspace, "clicks", [path]).rows_kept == 5
    assert desk.rows(VIEWS)[:3] == [
        (NOON, "news.example/a", None, False),
        (NOON.replace(second=9), "news.example/a", 1.5, True),
        (NOON.replace(second=9), "news.example/a", 4, True),
    ]
    assert desk.rows("SELECT count(DISTINCT session), count(session) FROM clicks") == [(2, 4)]


def snowplow_event(event, id, second):
    time = f"2025-01-14 12:00:{second:02}.000"
    fields = {4: time, 6: event, 7: id, 30: "https://news.example/a", 31: '"Open', 124: "s-1"}
    return "\t".join((fields | {125: time}).get(n, "") for n in range(1, 132)) + "\n"


def test_snowplow_events_that_were_sent_twice_count_once(desk):
    events = [
        ("page_view", "a", 1),
        ("page_view", "a", 0),
        ("page_ping", "b", 9),
        ("struct", "c", 9),
    ]
    log = "".join(snowplow_event(*event) for event in events)
    result = desk.add("clicks", log, name="part-00000", timezone="Asia/Tokyo")
    assert result.dropped == {
        "neither a page view nor time on a page": 1,
        "repeated in this import": 1,
    }
    assert desk.rows(VIEWS) == [
        (NOON, "news.example/a", None, False),
        (NOON.replace(second=9), "news.example/a", None, True),
    ]


def test_a_servers_log_gives_the_pages_that_readers_got(desk):
    def line(request, status=200, address="192.0.2.1", agent="Mozilla/5.0 (X11) Firefox/130.0"):
        time = "14/Jan/2025:14:00:00 +0200"
        return f'{address} - - [{time}] "{request} HTTP/1.1" {status} 9 "-" "{agent}"\n'

    log = [
        line("GET /a/?utm_source=x"),
        line("GET /b", 304),
        line(r"GET /\xC3\xA9", address="2001:db8::1"),
        line("GET /d", agent=r"Googlebot/2.1 \"x\""),
        line("GET /site.css?v=1"),
        line("GET /gone", 404),
        line("POST /a"),
        "cut sho",
    ]
    result = desk.add("clicks", gzip.compress("".join(log).encode()), name="access.log.2.gz")
    assert list(result.dropped.values()) == [1, 1, 1, 1]
    assert desk.rows(
        "SELECT timestamp, list(url ORDER BY url), is_bot FROM clicks "
        "GROUP BY timestamp, is_bot, session ORDER BY ALL"
    ) == [(NOON, ["/%C3%A9"], False), (NOON, ["/a", "/b"], False), (NOON, ["/d"], True)]


def test_a_ga4_report_has_its_period_and_time_per_view(desk):
    report = (
        "# ------\n# Pages\n# Start date: 20250101\n# End date: 20250131\n\n"
        "Page title and screen class,Views,Active users,Views per active user,"
        "Average engagement time per active user\n"
        ',"1,300",540,2.4,50,Grand total\n'
        '#1 in rents | News,"1,200",600,2,60.5\n(not set),100,50,2,1\n\n# Made on Feb 1, 2025\n'
    )
    desk.add("totals", report)
    assert desk.rows(TOTALS)[0] == ("#1 in rents | News", 1200, 30.25)
    assert desk.rows("SELECT DISTINCT period_start, period_end FROM totals") == [
        (datetime(2025, 1, 1), datetime(2025, 2, 1))
    ]


def test_rows_of_a_report_that_is_broken_down_add_up(desk):
    report = "Page path and screen class,Device,Views\n,,30\n/a,mobile,20\n/a,desktop,10\n"
    desk.add("totals", report)
    assert desk.rows(TOTALS) == [("/a", 30, None)]


def test_a_ga4_report_that_compares_two_periods_is_refused(desk):
    report = "".join(
        f"# Start date: 20250{month}01\n# End date: 20250{month}28\n"
        f"Page path and screen class,Views\n/a,{month}0\n/a/,1\n\n"
        for month in (2, 1)
    )
    with pytest.raises(HeadsmithError, match="line 10: the page is listed again"):
        desk.add("totals", report)


def test_matomo_names_its_months_and_weeks(desk):
    desk.add("totals", 'date,label,nb_hits\n2025-02,/a,1\n"2025-03-03,2025-03-09",/a,2\n')
    assert desk.rows("SELECT period_start, period_end FROM totals") == [
        (datetime(2025, 2, 1), datetime(2025, 3, 1)),
        (datetime(2025, 3, 3), datetime(2025, 3, 10)),
    ]


def test_matomo_reports_of_two_periods_add_up(desk):
    report = "label,nb_visits,nb_hits,sum_time_spent,avg_time_on_page\n/café/index,8,10,450,45\n"
    for period in (("2025-01-01", "2025-01-31"), ("2025-02-01", "2025-02-28")):
        desk.add("totals", b"\xff\xfe" + report.encode("utf-16-le"), period=period)
    assert desk.rows(TOTALS) == [("/caf%C3%A9", 10, 45)] * 2


def test_plausibles_full_export_is_daily(desk):
    rows = "".join(f'"2025-01-0{day}","news.example","/a/",4,3,{day}\n' for day in (1, 2))
    desk.add("totals", f"date,hostname,page,visits,visitors,pageviews\n{rows}")
    assert desk.rows(TOTALS) == [("news.example/a", 1, None), ("news.example/a", 2, None)]


def test_plausibles_dashboard_is_refused_where_it_holds_only_the_winners(desk):
    lines = ["name,visitors,pageviews,bounce_rate,time_on_page"]
    lines += [f"/{n},3,5,40,71" for n in range(100)]
    with pytest.raises(HeadsmithError, match="only the top 100 pages"):
        desk.add("totals", "\n".join(lines))
    desk.add("totals", "\n".join(lines[:2]))
    assert desk.rows(TOTALS) == [("/0", 5, 71)]


ID = "1879136150000000001"
X_POST = {
    "id": ID,
    "text": "Up &amp; up https://t.co/Ab1",
    "created_at": "2025-01-14T00:00:00.000Z",
    "public_metrics": {"retweet_count": 4, "like_count": 1200},
    "entities": {
        "urls": [{"expanded_url": "https://x.com/a/photo/1"}, {"expanded_url": "https://t.co/Ab1"}]
    },
}
X_EXPORTS = {
    "now.csv": "Post id,Date,Post text,Post Link,Likes,Reposts\n"
    f'{ID},"Tue, Jan 14, 2025",Up &amp; up https://t.co/Ab1,https://x.com/a/status/1,"1,200",4\n',
    "earlier.csv": "Tweet id,Tweet permalink,Tweet text,time,retweets,favorites\n"
    f"{ID},https://x.com/a/1,Up & up https://t.co/Ab1,2025-01-14 00:00 +0000,4.0,1200.0\n",
    "answer.json": json.dumps({"data": [X_POST], "meta": {"result_count": 1}}, indent=2),
    "posts.jsonl": json.dumps(X_POST),
}


@pytest.mark.parametrize("name", X_EXPORTS)
def test_every_export_of_x_gives_the_same_post(desk, name):
    desk.add("posts", X_EXPORTS[name], name=name)
    assert desk.rows(POSTS) == [
        (ID, "Up & up https://t.co/Ab1", "t.co/Ab1", 4, 1200, datetime(2025, 1, 14))
    ]


def test_a_bluesky_post_links_by_its_card_or_a_facet(desk):
    record = {"text": "Hyvää päivää", "createdAt": "2025-01-14T12:00:00.000Z"}
    facet = {
        "index": {"byteStart": 18, "byteEnd": 33},
        "features": [{"uri": "https://a.example/b"}],
    }
    linked = record | {"text": "Hyvää päivää a.example/b/... ✓", "facets": [facet]}
    card = {"external": {"uri": "https://a.example/a"}}
    feed = [
        {"post": {"uri": "at://1", "record": record, "repostCount": 2, "embed": card}},
        {"post": {"uri": "at://2", "record": linked, "repostCount": 0, "likeCount": 3}},
        {"post": {"uri": "at://3", "record": record}},
    ]
    desk.add("posts", json.dumps({"feed": feed, "cursor": "x"}), name="feed.json")
    assert desk.rows(POSTS) == [
        ("at://1", "Hyvää päivää", "a.example/a", 2, None, NOON),
        ("at://2", "Hyvää päivää  ✓", "a.example/b", 0, 3, NOON),
    ]


def test_a_bluesky_search_is_read_and_a_column_named_post_is_not_one(desk):
    card = {"external": {"uri": "https://a.example/a"}}
    post = {"uri": "at://1", "record": {"text": "Up"}, "embed": card, "likeCount": 3}
    desk.add("posts", json.dumps({"posts": [post]}), name="search.json")
    desk.add("posts", "post_id,post,url\nb,Down,/b\n", columns={"text": "post"})
    assert desk.rows(POSTS) == [
        ("at://1", "Up", "a.example/a", None, 3, None),
        ("b", "Down", "/b", None, None, None),
    ]


def test_a_row_of_another_shape_is_refused_by_the_formats_name(desk):
    with pytest.raises(HeadsmithError, match="x-api, but a row has another shape"):
        desk.add("posts", json.dumps(X_POST | {"entities": {"urls": 1}}), name="posts.json")


@pytest.mark.parametrize(
    "body",
    [
        "<p>One</p>" + "<div>" * 3000 + "Two" + "</div>" * 3000 + "<p>Three</p>",
        "<html><head><title>News</title></head><p>One</p></html><p>Two</p>Three",
        "<form><p>One</p><button>Subscribe</button><p>Two</p><p>Three</p>",
        "<p>One</p>Two\n\nThree",
    ],
    ids=["deep", "past its end", "in a form", "partly tagged"],
)
def test_a_body_is_whole_however_it_is_marked_up(body):
    assert markup.body_text(body) == "One\n\nTwo\n\nThree"


SCRAPS = [*'"<>&%#?/;:[]{}\\\t\n 1é', "<p>", "</p>", "<!--", "&#xD800;", "%E9", "://", "amp", "1e9"]


@given(st.lists(st.sampled_from(SCRAPS)).map("".join))
@settings(max_examples=200)
def test_any_text_is_read_as_an_address_and_as_html(text):
    assert urls.normalise(f"a.example/{text}").startswith("a.example")
    assert markup.body_text(f"<p>Start</p>{text}").startswith("Start")


def test_an_export_for_another_table_names_its_own(desk):
    with pytest.raises(HeadsmithError, match="headsmith import totals"):
        desk.add("clicks", "Page path and screen class,Views\n/a,1\n")


def test_drafts_and_html_are_dealt_with_in_any_file(desk):
    rows = "1,A,published,<p>One.</p><p>Two &lt; 3.</p>\n2,B,Draft,x\n3,C,,1 <2 &amp; <b\n"
    desk.add("articles", f"article_id,headline,status,body\n{rows}")
    assert desk.column("SELECT body FROM articles") == ["One.\n\nTwo < 3.", "1 <2 &amp; <b"]
