from datetime import datetime, timedelta
from unittest import mock

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from headsmith.params import Params
from headsmith.tasks import TASKS, labelling

PAPER = "label.preset=paper"

# English is read at 168 words a minute, so 168 words take 60 seconds, and B takes 120.
ARTICLES = """article_id,headline,published_at,word_count
OLD,From before the log,2024-12-01 08:00,168
A,Story A,2025-01-01 08:00,168
B,Story B,2025-01-01 08:00,336
C,Story C,2025-01-01 08:00,168
D,Story D,2025-01-01 08:00,168
E,An hour old,2025-01-04 07:00,168
"""
HEADER = "timestamp,session_id,article_id,engaged_seconds,user_agent"
LOG = """2025-01-01 07:00:00,early,,,
2025-01-01 09:00:00,front,A,,
2025-01-01 09:00:30,front,,,
2025-01-01 09:05:00,front,B,,
2025-01-01 09:06:00,front,C,,
2025-01-01 10:00:00,reload,A,,
2025-01-01 10:00:15,reload,A,,
2025-01-01 10:00:45,reload,D,,
2025-01-01 15:00:45,reload,,,
2025-01-01 11:00:00,bot,A,,Googlebot/2.1
2025-01-01 11:00:06,bot,C,,Googlebot/2.1
2025-01-01 11:00:12,bot,D,,Googlebot/2.1
2025-01-01 12:00:00,engaged,B,120,
2025-01-01 12:00:12,engaged,C,,
2025-01-01 12:00:24,engaged,D,,
2025-01-01 12:00:27,engaged,,,
2025-01-01 13:00:00,bounce1,A,,
2025-01-01 13:30:00,bounce2,B,,
2025-01-01 14:00:00,bounce3,A,,
2025-01-03 09:00:00,late,C,,
2025-01-03 09:02:00,late,,,
2025-01-04 07:30:00,last,E,,
2025-01-04 07:31:00,last,OLD,,
2025-01-04 08:00:00,last,,,""".splitlines()

# Clicks have a band from 3 to 3.2, and reading from 41.4 to 45.2.
BY_THE_PAPER = {
    "A": (6, (50 + 25 + 50 + 10) / 4, "appealing"),
    "B": (3, (50 + 10) / 2, None),
    "C": (4, round((10 + 20 + 100) / 3, 6), None),
    "D": (3, (100 + 5) / 2, None),
    "E": (1, 100, "engaging"),
}
# No bot, reload, five-hour pause or click after 48 hours; B's engaged seconds replace its gap.
BY_DEFAULT = {
    "A": (4, (50 + 75) / 2, "effective"),
    "B": (3, (50 + 100) / 2, "effective"),
    "C": (2, 20, "non_effective"),
    "D": (2, 5, "non_effective"),
}


def labels_of(desk, *overrides):
    return labelling.label(TASKS["effectiveness"], Params.parse("", overrides), desk.workspace.data)


def listing(desk, *overrides):
    rows = labels_of(desk, *overrides).rows.set_index("article_id")
    rows = rows[["clicks", "read_percentage", "class"]].astype(object)
    return {name: tuple(row) for name, row in rows.where(rows.notna(), None).iterrows()}


def test_a_log_worked_out_by_hand_gives_these_labels(desk):
    desk.add("articles", ARTICLES)
    desk.add("clicks", "\n".join([HEADER, *LOG]))
    assert listing(desk, PAPER) == BY_THE_PAPER
    assert listing(desk) == BY_DEFAULT
    assert labels_of(desk).dropped == {
        "published before the traffic data begins": 1,
        "too young to label": 1,
    }


ROWS = st.builds(
    "2025-01-01 09:0{}:00,{},{},{},{},{}".format,
    st.integers(0, 3),
    st.sampled_from(["s1", "s2", "s3", ""]),
    st.sampled_from(["A", "B", ""]),
    st.sampled_from(["", "5", "40"]),
    st.sampled_from(["", "", "Googlebot/2.1"]),
    st.sampled_from(["false", "false", "true"]),
)


@settings(max_examples=3, phases=[Phase.generate])
@given(st.lists(ROWS, min_size=30, unique_by=lambda row: tuple(row.split(",")[:3])), st.data())
def test_order_splitting_and_importing_twice_never_change_the_labels(new_desk, rows, data):
    rows += [f"{row},false" for row in (LOG[0], LOG[-1])]
    shuffled, cut = data.draw(st.permutations(rows)), data.draw(st.integers(1, len(rows) - 1))
    whole, *parts = (
        "\n".join([f"{HEADER},is_ping", *part])
        for part in (rows, shuffled[:cut], shuffled[cut - 1 :])
    )
    once, piecemeal = new_desk(), new_desk()
    for desk in (once, piecemeal):
        desk.add("articles", ARTICLES)
    once.add("clicks", whole)
    with mock.patch.multiple("headsmith.data.click_merging", GROUP_ROWS=4, SLICE_ROWS=15):
        for part in parts:
            piecemeal.add("clicks", part)
    assert piecemeal.add("clicks", *parts).rows_kept == 0
    assert listing(piecemeal) == listing(once)
    assert listing(piecemeal, PAPER) == listing(once, PAPER)


def visit(desk, *views, articles=ARTICLES):
    """Views as (seconds after nine, session, article), in a log long enough for them to mature."""
    nine = datetime(2025, 1, 1, 9)
    rows = [f"{nine + timedelta(seconds=at)},{session},{page},," for at, session, page in views]
    desk.add("articles", articles)
    desk.add("clicks", "\n".join([HEADER, LOG[0], LOG[-1], *rows]))


def test_untimed_views_count_as_clicks_and_leave_the_mean_alone(desk):
    visit(desk, (0, "a", "A"), (30, "a", ""), (0, "b", "A"), (0, "c", "A"))
    assert listing(desk)["A"][:2] == (3, 50)


def test_scroll_events_do_not_stop_the_clock(desk):
    visit(desk, (0, "a", "A"), (10, "a", "A"), (20, "a", "A"), (45, "a", ""))
    assert listing(desk)["A"][:2] == (1, 75)


def test_pings_are_no_clicks_and_time_the_latest_view_of_their_article(desk):
    visit(desk, (0, "a", "A"), (5, "a", "B"), (0, "b", "C"), (0, "c", "D"), (30, "c", ""))
    pings = ["20,a,A,12", "30,a,A,3", "40,a,D,9", "10,b,C,", "20,b,C,", "30,b,C,", "55,b,C,"]
    rows = "".join(f"2025-01-01 09:00:{ping},true\n" for ping in pings)
    desk.add("clicks", f"timestamp,session_id,article_id,engaged_seconds,is_ping\n{rows}")
    measured = {name: row[:2] for name, row in listing(desk).items()}
    assert measured == {"A": (1, 25), "B": (1, None), "C": (1, 66.666667), "D": (1, 50)}
    assert listing(desk, PAPER)["A"][:2] == (1, 8.333333)


def test_a_five_hour_pause_is_not_reading(desk):
    visit(desk, (0, "a", "A"), (5 * 3600, "a", ""))
    assert listing(desk)["A"][:2] == (1, None)


def test_logging_in_leaves_a_view_untimed_rather_than_unread(desk):
    visit(desk, (0, "anonymous", "A"), (20, "member", "B"), (80, "member", ""))
    assert [listing(desk)[name][1] for name in "AB"] == [None, 50]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_rows_without_a_visitor_are_not_one_reader(desk, preset):
    visit(desk, (0, "", "A"), (5, "", "A"), (9, "", "B"), (12, "", ""))
    assert listing(desk, f"label.preset={preset}")["A"][:2] == (2, None)


def test_equal_timestamps_give_the_same_labels_in_either_order(new_desk):
    views = [(0, "a", "A"), (0, "a", "B"), (30, "a", "")]
    one, other = new_desk(), new_desk()
    visit(one, *views)
    visit(other, *reversed(views))
    assert listing(one) == listing(other)


def test_a_file_imported_twice_counts_once(desk):
    for _ in range(2):
        visit(desk, (0, "a", "A"), (30, "a", ""), (40, "", "A"))
    assert listing(desk, PAPER)["A"][:2] == (2, 50)


def test_exports_that_name_an_article_differently_do_not_count_it_twice(desk):
    articles = (
        "article_id,url,headline,published_at,word_count\nA,a.example/a,A,2025-01-01 08:00,168"
    )
    visit(desk, (0, "a", "A"), (30, "a", ""), articles=articles)
    desk.add("clicks", "timestamp,session_id,url\n2025-01-01 09:00,a,/a")
    assert listing(desk, PAPER)["A"][:2] == (1, 50)

    (desk.workspace.data / "clicks.parquet").unlink()
    desk.add("totals", "url,clicks\n/a,7", "url,clicks\na.example/a,8")
    assert listing(desk)["A"][0] == 8


@pytest.mark.parametrize(
    ("language", "body", "seconds"), [("fi", "sana " * 125, 30), ("ja", "語" * 490, 60)]
)
def test_reading_speed_and_length_follow_the_language(desk, language, body, seconds):
    articles = f"article_id,headline,published_at,body\nA,Otsikko,2025-01-01 08:00,{body}"
    visit(desk, (0, "a", "A"), (seconds, "a", ""), articles=articles)
    assert listing(desk, f"language={language}")["A"][1] == 50


def publish(desk, rows):
    """One article every six hours, with its totals."""
    frame = pd.DataFrame(rows).rename_axis("article_id").reset_index()
    frame["published_at"] = pd.date_range("2025-01-01", periods=len(frame), freq="6h")
    frame["headline"] = frame.get("headline", "Story " + frame["article_id"].astype(str))
    for table in ("articles", "totals"):
        desk.add(table, frame.to_csv(index=False))


def test_an_article_is_compared_with_the_four_weeks_before_it(desk):
    publish(desk, [{"clicks": (1000 if n < 300 else 100) + n % 2} for n in range(600)])
    classes = labels_of(desk).rows["class"]
    assert classes[450:].tolist() == ["few_clicks", "many_clicks"] * 75
    assert set(labels_of(desk, PAPER).rows["class"][450:].dropna()) == {"few_clicks"}


def test_long_reads_are_compared_with_long_reads(desk):
    # Each length has articles that hold readers for 30 seconds, and for 50.
    rows = [
        {
            "clicks": 9,
            "word_count": 168 * (1 + 9 * (n % 2)),
            "mean_read_seconds": 30 + n // 2 % 2 * 20,
        }
        for n in range(16)
    ]
    publish(desk, rows)
    assert labels_of(desk).rows["class"].tolist() == (["non_effective"] * 2 + ["engaging"] * 2) * 4


def test_rates_and_counts_never_share_a_median(desk):
    rates = [{"clicks": 10, "impressions": 100}, {"clicks": 50, "impressions": 5000}]
    publish(desk, [*rates, {"clicks": 7}, {"clicks": 3}])
    assert labels_of(desk).rows["class"].tolist() == ["many_clicks", "few_clicks"] * 2


def test_only_the_first_of_a_repeated_headline_is_labelled(desk):
    publish(desk, [{"clicks": n, "headline": text} for n, text in enumerate(["Same", "B", "SAME"])])
    labels = labels_of(desk)
    assert labels.rows["article_id"].tolist() == ["0", "1"]
    assert labels.dropped == {"repeats an earlier headline": 1}


def test_only_the_kinds_that_are_named_are_left_out_and_the_notes_say_which(desk):
    kinds = ["Gallery", "news", "feature", "kolumni", None, "comic"]
    headlines = ["Floods", "Floods", "A", "B", "C", "D"]
    rows = zip(kinds, headlines, strict=True)
    publish(desk, [{"clicks": n, "kind": k, "headline": h} for n, (k, h) in enumerate(rows)])
    labels = labels_of(desk)
    assert labels.rows["article_id"].tolist() == ["1", "2", "3", "4"]
    assert labels.dropped == {"is another kind of content": 2}
    assert "Left out by label.other_kinds: 1 comic, 1 gallery." in labels.notes
    assert labels.unlabelled.empty
    assert labels_of(desk, "label.other_kinds=Kolumni").rows["article_id"].tolist() == [*"0245"]
    assert labels_of(desk, "label.other_kinds=[]").dropped == {"repeats an earlier headline": 1}


def test_the_dead_band_is_left_out_of_training_only(desk):
    publish(desk, [{"clicks": n * 37 % 101} for n in range(400)])
    labels = labels_of(desk)
    assert labels.axes == ["clicks"]
    assert labels.to_train()["clear"].all()
    assert len(labels.to_judge("test")) == 60 > labels.to_judge("test")["clear"].sum()


def test_a_reading_axis_with_too_few_labels_is_left_out_with_a_note(desk):
    timed = {"word_count": 168, "mean_read_seconds": 30}
    publish(desk, [{"clicks": n * 37 % 101, **(timed if n < 9 else {})} for n in range(400)])
    labels = labels_of(desk).teachable()
    assert labels.axes == ["clicks"]
    assert labels.notes[0].startswith("The reading axis is left out")


def test_labels_recover_what_the_simulator_planted(simulated):
    labels = labelling.label(TASKS["effectiveness"], Params(), simulated.data)
    [truth] = simulated.root.glob("reports/simulation/*/truth_articles.parquet")
    planted = labels.rows[["article_id"]].merge(pd.read_parquet(truth), how="left")
    for axis, cause in (("clicks", "appeal"), ("reading", "engagement")):
        cases = labels.cases[labels.cases["axis"] == axis]
        assert (
            planted[cause]
            .iloc[cases["row"]]
            .reset_index(drop=True)
            .corr(cases["target"].reset_index(drop=True))
            > 0.7
        )
    assert labels.notes[0] == "The data is simulated."


def test_a_stray_row_or_a_missing_export_does_not_count_as_coverage(desk):
    hours = pd.date_range("2025-03-01", "2025-03-31", freq="h")
    rows = [
        f"{hour},s{n},{page},,"
        for n, hour in enumerate(hours)
        for page in "ABC"
        if not 10 <= hour.day <= 20
    ]
    desk.add("clicks", "\n".join([HEADER, "1999-01-01 00:00,stray,,,", *rows]))
    desk.add(
        "articles",
        "article_id,headline,published_at\nA,a,2025-02-01\nB,b,2025-03-02\nC,c,2025-03-09",
    )
    assert list(listing(desk)) == ["B"]
    assert labels_of(desk).dropped == {"its first hours fall in a gap in the traffic data": 2}


def test_totals_label_only_articles_whose_first_hours_they_cover(desk):
    days = {"A": "01-10", "B": "02-10", "C": "03-10", "D": "03-31"}
    desk.add(
        "articles",
        "\n".join(
            [
                "article_id,headline,published_at",
                *(f"{a},{a},2025-{day}" for a, day in days.items()),
            ]
        ),
    )
    march = [f"{article},5,2025-03-01,2025-03-31" for article in days]
    desk.add(
        "totals",
        "\n".join(
            [
                "article_id,clicks,period_start,period_end",
                "A,90,2025-01-01,2025-01-31",
                "X,1,,",
                *march,
            ]
        ),
    )
    assert {article: row[0] for article, row in listing(desk).items()} == {"A": 95, "C": 5}
    assert labels_of(desk).notes == ["83.3% of 6 totals match an article. Not matched: X."]


def test_an_undated_article_needs_a_launch_in_the_log(desk):
    day = 86_400
    launch = [(3 * day + n, f"s{n}", "NEW") for n in range(10)]
    visit(
        desk,
        *launch,
        (3 * day, "a", "OLD"),
        (9 * day, "b", ""),
        articles="article_id,headline\nOLD,Old\nNEW,New",
    )
    assert list(listing(desk)) == ["NEW"]


def test_traffic_finds_its_article_by_path_or_despite_a_query_and_counts_once(desk):
    desk.add(
        "articles",
        "article_id,url,headline\n1,https://a.example/one,One\n2,https://a.example/two,Two\n3,,Three",
    )
    desk.add(
        "totals",
        "url,headline,clicks\n/one,,5\nhttps://a.example/one?from=front,,2\n/two,,4\n/3,Three,1\nb.example/one,,99",
    )
    desk.add("totals", "article_id,clicks\n2,4")
    assert {article: row[0] for article, row in listing(desk).items()} == {"1": 7, "2": 4, "3": 1}


def test_likely_mistakes_in_an_export_are_pointed_out(desk):
    visit(
        desk,
        (0, "a", "A"),
        (30, "a", ""),
        articles="article_id,headline,published_at\nA,a,2025-01-01 17:00",
    )
    assert labels_of(desk).notes[:2] == [
        "1 articles have reading times but need a body or word_count.",
        "1 views come before their article's published_at. Check the time zones.",
    ]
