"""The raw click log: reads strung into sessions, with all that makes a real log untidy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from headsmith.data.simulator import traffic
from headsmith.data.simulator.newsroom import DAY, HOUR, Newsroom
from headsmith.data.simulator.templates import read
from headsmith.data.simulator.traffic import Floats, Indices, Reads
from headsmith.progress import bar

# The views that one read can leave in the log, in order, and the chance of each.
STEPS = {"front page": 0.4, "load before a reload": 0.03, "article": 1.0, "section": 0.25}
NEW_SESSION = 0.45
BOT_SESSION = 0.06
PAUSE = 0.01
STOPPED_BY_PAYWALL = 0.4
WORDS_PER_SECOND = 228 / 60


@dataclass(frozen=True)
class Site:
    """Pages are numbered: the articles, then the sections, then the front page."""

    urls: pa.Array
    article_ids: pa.Array
    published: Floats
    words: Floats
    paywall: Floats
    engagement: Floats
    section_page: Indices

    @property
    def front_page(self) -> int:
        return len(self.urls) - 1


@dataclass(frozen=True)
class Views:
    time: Floats
    session: Indices
    page: Indices
    agent: Indices


def log(newsroom: Newsroom, articles: pa.Table) -> Iterator[pa.Table]:
    """The log in chunks. Like a real export, it is only roughly in order of time."""
    site = _site(newsroom, articles)
    generator = newsroom.generator("sessions")

    # However thin the traffic, the log begins before the first article.
    first = np.zeros(1, np.intp)
    yield _table(newsroom, site, Views(np.zeros(1), first, first + site.front_page, first))

    sessions = 1
    total = newsroom.clicks / sum(STEPS.values())
    with bar("Simulating readers", newsroom.days) as advance:
        for reads in traffic.reads(newsroom, site.published, articles["appeal"].to_numpy(), total):
            views = _browse(site, reads, sessions, generator)
            sessions = views.session[-1] + 1
            yield _table(newsroom, site, views)
            advance(reads.day)


def _site(newsroom: Newsroom, articles: pa.Table) -> Site:
    sections, section = np.unique(articles["section"].to_numpy(), return_inverse=True)
    others = [f"{newsroom.site}/{path}" for path in (*sections, "")]
    published = articles["published_at"].to_pylist()
    return Site(
        urls=pa.array(articles["url"].to_pylist() + others),
        article_ids=pa.array(articles["article_id"].to_pylist() + [None] * len(others)),
        published=np.array([(moment - newsroom.opens_at).total_seconds() for moment in published]),
        words=articles["word_count"].to_numpy(),
        paywall=STOPPED_BY_PAYWALL * (articles["access"].to_numpy() == "paid"),
        engagement=articles["engagement"].to_numpy(),
        section_page=len(articles) + section,
    )


def _browse(site: Site, reads: Reads, first_session: int, generator: np.random.Generator) -> Views:
    """String neighbouring reads into sessions, and add the views around each."""
    count = len(reads.time)
    begins = generator.random(count) < NEW_SESSION
    begins[0] = True
    begins[1:] |= (np.diff(reads.article) == 0) | (np.diff(reads.time) > HOUR)
    session = np.cumsum(begins) - 1
    # A session waits for the last of its reads, so that no article is opened before it is out.
    arrival = np.maximum.reduceat(reads.time, np.flatnonzero(begins))

    browsers, crawlers = len(read("site")["browsers"]), len(read("site")["crawlers"])
    is_bot = generator.random(len(arrival)) < BOT_SESSION
    agent = generator.integers(is_bot * browsers, browsers + is_bot * crawlers)
    any_article = generator.integers(np.searchsorted(site.published, reads.time, side="right"))
    article = np.where(is_bot[session], any_article, reads.article)

    pages = [np.full(count, site.front_page), article, article, site.section_page[article]]
    stays = [
        generator.lognormal(np.log(15), 0.7, count),
        generator.uniform(1, 4, count),
        _reading_seconds(site, article, generator),
        generator.lognormal(np.log(10), 0.7, count),
    ]
    taken = generator.random((count, len(STEPS))) < list(STEPS.values())
    page, stay = np.column_stack(pages)[taken], np.column_stack(stays)[taken]
    session = np.repeat(session, taken.sum(axis=1))
    stay = np.where(is_bot[session], generator.uniform(0.2, 2, len(stay)), stay)

    clock = np.cumsum(stay) - stay
    entry = np.flatnonzero(np.diff(session, prepend=-1))
    time = clock + (arrival - clock[entry])[session]
    return Views(time, first_session + session, page, agent[session])


def _reading_seconds(site: Site, article: Indices, generator: np.random.Generator) -> Floats:
    count, words = len(article), site.words[article]
    interest = generator.normal(site.engagement[article] + 0.4 - 0.7 * np.log(words / 400), 1.2)
    share_read = 1 / (1 + np.exp(-interest))
    share_read[generator.random(count) < site.paywall[article]] *= 0.1
    speed = WORDS_PER_SECOND * generator.lognormal(0, 0.2, count)
    pause = (generator.random(count) < PAUSE) * generator.uniform(HOUR, 6 * HOUR, count)
    seconds: Floats = 2 + share_read * words / speed + pause
    return seconds


def _table(newsroom: Newsroom, site: Site, views: Views) -> pa.Table:
    rows = np.argsort(views.time, kind="stable")
    rows = rows[views.time[rows] < newsroom.days * DAY]
    milliseconds = (newsroom.opens_at.timestamp() + views.time[rows]) * 1000
    session = pa.array(views.session[rows]).cast(pa.string())
    agents = pa.array(read("site")["browsers"] + read("site")["crawlers"])
    return pa.table(
        {
            "timestamp": pa.array(milliseconds.astype(np.int64), pa.timestamp("ms", "UTC")),
            "session_id": pc.binary_join_element_wise(newsroom.name, session, "-s"),
            "url": site.urls.take(views.page[rows]),
            "article_id": site.article_ids.take(views.page[rows]),
            "user_agent": agents.take(views.agent[rows]),
        }
    )
