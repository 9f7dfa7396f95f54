from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from crawlerdetect import CrawlerDetect
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from headsmith.data.simulator import Newsroom, simulate, traffic
from headsmith.errors import HeadsmithError

SMALL = Newsroom(articles=30, clicks=2000, tests=5, days=5)


def tables(newsroom, folder):
    simulate(newsroom, folder)
    return {file.stem: pd.read_parquet(file) for file in folder.iterdir()}


def auc(train, test, axis):
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=3), Ridge(3))
    model.fit(train.headline, train[axis])
    return roc_auc_score(test[axis] > test[axis].median(), model.predict(test.headline))


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    return tables(Newsroom(), tmp_path_factory.mktemp("newsroom"))


@pytest.fixture(scope="module")
def articles(default):
    return default["articles"].merge(default["truth_articles"]).set_index("article_id")


@pytest.fixture(scope="module")
def log(default):
    log = default["clicks"].sort_values("timestamp")
    bots = [agent for agent in log.user_agent.unique() if CrawlerDetect().isCrawler(agent)]
    following = log.groupby("session_id")[["timestamp", "url"]].shift(-1)
    return log.assign(
        is_bot=log.user_agent.isin(bots),
        seconds=(following.timestamp - log.timestamp).dt.total_seconds(),
        reloaded=(following.url == log.url) & log.article_id.notna(),
    )


@pytest.fixture(scope="module")
def reads(log, articles):
    return log[~log.is_bot & ~log.reloaded].join(
        articles[["published_at", "word_count"]], "article_id", "inner"
    )


def test_raw_tables_hold_no_truth(default):
    assert {name: " ".join(table) for name, table in default.items()} == {
        "articles": "article_id url headline published_at body word_count section access kind",
        "clicks": "timestamp session_id url article_id user_agent",
        "tests": "test_id headline impressions clicks started_at",
        "posts": "post_id text url reposts likes posted_at",
        "compressions": "sentence compression article_id",
        "truth_posts": "post_id pull",
        "truth_articles": "article_id appeal engagement",
        "truth_tests": "test_id headline click_rate",
    }


def test_the_same_settings_give_the_same_rows(tmp_path):
    first, second = tables(SMALL, tmp_path / "first"), tables(SMALL, tmp_path / "second")
    assert all(first[name].equals(second[name]) for name in first)


@pytest.mark.parametrize("change", [{"seed": 1}, {"start": date(2025, 6, 1)}])
def test_two_newsrooms_share_no_ids(tmp_path, change):
    first = tables(SMALL, tmp_path / "first")
    second = tables(replace(SMALL, **change), tmp_path / "second")
    for table, column in [
        ("articles", "article_id"),
        ("clicks", "url"),
        ("clicks", "session_id"),
        ("tests", "test_id"),
    ]:
        assert set(first[table][column]).isdisjoint(second[table][column])
        assert first[table][column].str.match(r"sim-0-|https://sim-0-\d+\.example/").all()


@pytest.mark.parametrize("clicks", [1, 50])
def test_the_smallest_log_still_starts_before_the_article(tmp_path, clicks):
    tiny = tables(Newsroom(articles=1, clicks=clicks, tests=1, days=1), tmp_path)
    assert tiny["clicks"].timestamp.min() < tiny["articles"].published_at.item()


def test_empty_tables_are_left_out_even_where_an_earlier_run_wrote_them(tmp_path):
    assert list(simulate(SMALL, tmp_path)) == [
        "articles",
        "clicks",
        "tests",
        "posts",
        "compressions",
    ]
    assert list(simulate(replace(SMALL, clicks=0, tests=0, promoted=0), tmp_path)) == ["articles"]
    assert {file.stem for file in tmp_path.iterdir()} == {"articles", "truth_articles"}


@pytest.mark.parametrize(
    "setting",
    [
        {"seed": -1},
        {"articles": 0},
        {"clicks": 1.5},
        {"tests": -1},
        {"days": 0},
        {"days": 10**7},
        {"start": "soon"},
        {"drift_from": 1},
        {"drift_from": float("nan")},
    ],
)
def test_a_bad_setting_is_named_with_a_remedy(setting):
    with pytest.raises(HeadsmithError, match=rf"{next(iter(setting))}.*\nUse "):
        Newsroom(**setting)


def test_text_is_varied_and_fully_written(articles):
    assert articles.headline.nunique() > 0.99 * len(articles)
    assert articles.headline.str.match(r"[A-Z0-9‘£]").all()
    assert not (articles.headline + articles.body).str.contains(r"[$<>|]|  ").any()
    assert (articles.word_count == articles.body.str.split().str.len()).all()
    assert 90 < articles.word_count.min() < 150
    assert 1050 < articles.word_count.max() < 1300


@pytest.mark.parametrize("axis", ["appeal", "engagement"])
def test_headlines_give_away_part_of_the_truth(articles, axis):
    assert 0.72 < auc(articles[:1500], articles[1500:], axis) < 0.87


def test_teasers_are_abandoned_and_explainers_read(articles):
    teasers = articles[articles.headline.str.startswith("You ")]
    explainers = articles[articles.headline.str.endswith("explained")]
    assert teasers.appeal.mean() > explainers.appeal.mean() + 0.5
    assert teasers.engagement.mean() < explainers.engagement.mean() - 1


def test_drift_moves_topics_and_spoils_an_earlier_model(tmp_path):
    drifting = tables(Newsroom(clicks=0, tests=0, drift_from=0.5), tmp_path)
    articles = drifting["articles"].merge(drifting["truth_articles"])
    is_late = articles.published_at >= "2025-03-02"
    early, late = articles[~is_late], articles[is_late]
    assert auc(early[:700], late, "appeal") < auc(early[:700], early[700:], "appeal") - 0.15
    assert auc(late[:700], late[700:], "appeal") > 0.7
    assert (late.section == "health").mean() > 2 * (early.section == "health").mean()


def test_the_log_is_as_untidy_as_a_real_one(log):
    assert len(log) == pytest.approx(300_000, rel=0.02)
    assert 0.03 < log.is_bot.mean() < 0.1
    assert 0.01 < log.reloaded.mean() < 0.05
    assert 0.001 < (log.seconds > 3600).mean() < 0.02
    assert log.url.str.endswith(".example/").mean() > 0.2
    by_hour = log.timestamp.dt.hour.value_counts()
    assert by_hour[20] > 5 * by_hour[3]


def test_clicks_follow_appeal_and_fade_with_age(reads, articles):
    hours = (reads.timestamp - reads.published_at) / pd.Timedelta(hours=1)
    assert hours.min() >= 0
    assert hours.median() < 12
    assert 0.03 < (hours > 48).mean() < 0.15
    assert articles.appeal.corr(reads.article_id.value_counts(), method="spearman") > 0.85


def test_reading_follows_engagement_length_and_access(reads, articles):
    timed = reads[reads.seconds < 1800]
    share = (timed.seconds / (timed.word_count / 168 * 60)).clip(upper=1)
    share = share.groupby(timed.article_id).mean()
    assert share.corr(articles.engagement) > 0.6
    assert share.corr(articles.word_count) < -0.3
    by_access = share.groupby(articles.access).mean()
    assert by_access["paid"] < 0.8 * by_access["free"]


def test_a_busy_day_is_written_in_bounded_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(traffic, "READS_PER_CHUNK", 500)
    file = simulate(replace(SMALL, days=1, clicks=10_000), tmp_path)["clicks"]
    metadata = pq.read_metadata(file)
    assert metadata.num_rows == pytest.approx(10_000, rel=0.1)
    assert max(metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)) < 1100
    assert pd.read_parquet(file).groupby("session_id").user_agent.nunique().max() == 1


def test_headline_tests_draw_binomial_clicks_from_the_planted_rates(default):
    arms = default["tests"].merge(default["truth_tests"], validate="one_to_one")
    assert arms.test_id.nunique() == 600
    assert set(arms.test_id.value_counts()) == {2, 3, 4, 5}
    expected = arms.impressions * arms.click_rate
    errors = (arms.clicks - expected) / np.sqrt(expected * (1 - arms.click_rate))
    assert errors.mean() == pytest.approx(0, abs=0.1)
    assert errors.std() == pytest.approx(1, abs=0.1)
