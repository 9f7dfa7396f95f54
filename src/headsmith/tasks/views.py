"""From the click log to each article's views and reading time, in one pass."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from headsmith.data import clicks
from headsmith.data.sql import Connection
from headsmith.params import LabelParams

Array = NDArray[Any]

SECOND = 10**6
HOUR = 3600 * SECOND
NEVER = np.iinfo(np.int64).max
OTHER_PAGE = 0
# Sums of floats depend on their order, and a label must not. So shares are added as integers.
PARTS = 10**11
# What may be true of a view.
EARLY, COUNTED, TIMED = 1, 2, 4
KINDS = 8

# Snowplow's pings come at an interval that each site sets, and that the log doesn't state.
PING_SECONDS = """
    SELECT mode(gap ORDER BY gap) FROM (
        SELECT round(epoch(timestamp - lag(timestamp) OVER visit)) AS gap
        FROM (FROM clicks WHERE is_ping AND engaged_seconds IS NULL LIMIT 100000)
        WINDOW visit AS (PARTITION BY session, article_id, url ORDER BY timestamp)
    )
    WHERE gap > 0
"""


@dataclass(frozen=True)
class Site:
    """What the pass must know. Arrays are by article number, and times in microseconds."""

    params: LabelParams
    article_of_page: Array
    published: Array
    reading_seconds: Array
    ping_seconds: float


@dataclass
class Tally:
    """By article number, but for `hours`: the first and last moment of each that has rows."""

    views: Array
    """A column for each combination of the things that may be true of a view."""
    read: Array
    """The sum of the shares read in the views that count."""
    began: Array
    hours: Array

    @classmethod
    def empty(cls, articles: int) -> "Tally":
        views, read = np.zeros((articles, KINDS), np.int64), np.zeros(articles, np.int64)
        return cls(views, read, np.full(articles, NEVER), np.empty((0, 2), np.int64))


def measure(connection: Connection, params: LabelParams) -> None:
    """Make the SQL tables `logged`, by article, and `hours`: the log's first and last in each."""
    known = connection.sql(
        f"""
        SELECT coalesce(epoch_us(published_at), {NEVER}) AS published,
            coalesce(reading_seconds, 'NaN') AS seconds
        FROM catalogue ORDER BY article
        """
    ).fetchnumpy()
    [(data, ping_seconds)] = connection.sql(
        f"SELECT getvariable('data'), ({PING_SECONDS})"
    ).fetchall()
    pages = connection.sql(
        "SELECT page, article FROM clicks_matches WHERE article > 0"
    ).fetchnumpy()
    [(count,)] = connection.sql("SELECT coalesce(max(page), 0) + 1 FROM clicks_matches").fetchall()
    article_of_page = np.full(count, OTHER_PAGE)
    article_of_page[pages["page"]] = pages["article"]
    site = Site(
        params,
        article_of_page,
        np.r_[NEVER, known["published"]],
        np.r_[np.nan, known["seconds"]],
        ping_seconds or np.nan,
    )
    tally = _pass(Path(data), site, site.published)
    # An undated article's first hours begin at its first view, which only the pass can find.
    undated = (site.published == NEVER) & (tally.began != NEVER)
    if params.preset != "paper" and undated[OTHER_PAGE + 1 :].any():
        tally = _pass(Path(data), site, np.where(undated, tally.began, site.published))

    def views(facts: int) -> Array:
        counts: Array = tally.views[:, np.arange(KINDS) & facts == facts].sum(axis=1)
        return counts

    counts = {"views": 0, "early": EARLY, "timed_ever": TIMED}
    counts |= {"clicks": COUNTED, "timed": COUNTED | TIMED}
    columns = {name: views(facts) for name, facts in counts.items()}
    columns |= {"article": np.arange(len(undated)), "began": tally.began, "read": tally.read}
    connection.register("tallies", pa.table(columns))
    connection.register("spans", pa.table(list(tally.hours.T), ["begins", "ends"]))
    connection.execute(
        f"""
        CREATE TEMP TABLE logged AS
        SELECT article, make_timestamp(began) AS began, views, early, timed_ever,
            nullif(clicks, 0) AS clicks, timed / nullif(clicks, 0) AS timed_share,
            CASE WHEN timed > 0 AND reading_seconds > 0 THEN read / timed / {PARTS // 100} END
                AS read_percentage
        FROM (FROM tallies WHERE views > 0) JOIN catalogue USING (article);
        CREATE TEMP TABLE hours AS
        SELECT make_timestamp(min(begins)) AS begins, make_timestamp(max(ends)) AS ends
        FROM spans GROUP BY spans.begins // {HOUR}
        """
    )


def _pass(data: Path, site: Site, launched: Array) -> Tally:
    total, hours = Tally.empty(len(launched)), []
    columns = ["session", "timestamp", "page", "is_ping"]
    columns += ["is_bot", "engaged_seconds"] * (site.params.preset != "paper")
    for part in clicks.each_group(data, columns, partial(_tally, site, launched)):
        total.views += part.views
        total.read += part.read
        total.began = np.minimum(total.began, part.began)
        hours.append(part.hours)
    total.hours = np.concatenate([total.hours, *hours])
    return total


def _tally(site: Site, launched: Array, log: pa.Table) -> Tally:
    rows = {
        "session": log["session"].fill_null(clicks.NOBODY).to_numpy(),
        "time": log["timestamp"].to_numpy().view(np.int64),
        "article": site.article_of_page.take(log["page"].to_numpy()),
    }
    if site.params.preset == "paper":
        article, began, seconds = _by_the_paper(rows, log)
        counted = np.ones(len(article), bool)
    else:
        article, began, seconds = _by_default(rows, log, site)
        launch = launched.take(article)
        counted = (began >= launch) & (began - launch < site.params.window_hours * HOUR)

    tally = Tally.empty(len(launched))
    facts = (began < site.published.take(article), counted, ~np.isnan(seconds))
    kind = sum(
        fact * np.int8(flag) for fact, flag in zip(facts, (EARLY, COUNTED, TIMED), strict=True)
    )
    counts = np.bincount(article * KINDS + kind, minlength=tally.views.size)
    tally.views += counts.reshape(-1, KINDS)
    # An untimed view is NaN, which `fmax` makes nothing.
    share = np.fmax(np.minimum(seconds / site.reading_seconds.take(article), counted), 0)
    np.add.at(tally.read, article, np.rint(share * PARTS).astype(np.int64))
    np.minimum.at(tally.began, article, began)
    tally.hours = _hours(rows["time"])
    return tally


def _by_the_paper(rows: clicks.Rows, log: pa.Table) -> tuple[Array, Array, Array]:
    """Each view's article, start and seconds. It lasts until the session's next."""
    rows = _without_repeats(_only(rows, ~log["is_ping"].to_numpy()))
    return rows["article"], rows["time"], _gaps(rows)


def _by_default(rows: clicks.Rows, log: pa.Table, site: Site) -> tuple[Array, Array, Array]:
    """The same without bots, reloads and pauses, and with engaged time where it is known."""
    rows = rows | {"engaged": log["engaged_seconds"].to_numpy(), "ping": log["is_ping"].to_numpy()}
    rows = _only(rows, ~log["is_bot"].fill_null(False).to_numpy())
    if rows["ping"].any():
        rows = _only(rows | {"engaged": _with_pings(rows, site.ping_seconds)}, ~rows["ping"])
    rows = _without_repeats(rows)
    article, engaged, gap = rows["article"], rows["engaged"], _gaps(rows)
    gap[gap > site.params.max_gap_minutes * 60] = np.nan

    # A reload or a scroll event continues the view before it.
    begins = np.ones(len(article), bool)
    begins[1:] = (article[1:] != article[:-1]) | np.isnan(gap[:-1])
    view = np.cumsum(begins) - 1
    seconds = _sums(view, engaged, int(begins.sum()))
    seconds = np.where(np.isnan(seconds), np.bincount(view, gap), seconds)
    return article[begins], rows["time"][begins], seconds


def _without_repeats(rows: clicks.Rows) -> clicks.Rows:
    """Two exports may both have a view, and name its article differently."""
    session, article = rows["session"], rows["article"]
    first = np.flatnonzero(rows["time"][1:] == rows["time"][:-1])
    is_same = (session[first] == session[first + 1]) & (article[first] == article[first + 1])
    first = first[is_same & (session[first] != clicks.NOBODY)]
    if "engaged" in rows and len(first):
        rows = rows | {"engaged": (engaged := rows["engaged"].copy())}
        engaged[first + 1] = np.fmax(engaged[first], engaged[first + 1])
    wanted = np.ones(len(session), bool)
    wanted[first] = False
    return _only(rows, wanted)


def _gaps(rows: clicks.Rows) -> Array:
    """Seconds to the session's next row. Other pages count, or the front page would be reading."""
    session, gap = rows["session"], np.full(len(rows["session"]), np.nan)
    goes_on = (session[1:] == session[:-1]) & (session[1:] != clicks.NOBODY)
    gap[:-1] = np.where(goes_on, np.diff(rows["time"]) / SECOND, np.nan)
    return gap


def _with_pings(rows: clicks.Rows, ping_seconds: float) -> Array:
    """Engaged seconds, with each ping's given to its session's latest view of the same article."""
    order = np.argsort(rows["article"], kind="stable")
    is_ping, session, article = (rows[name][order] for name in ("ping", "session", "article"))
    owner = np.maximum.accumulate(np.where(is_ping, 0, np.arange(len(order))))
    belongs = (session == session[owner]) & (article == article[owner]) & (session != clicks.NOBODY)
    seconds = rows["engaged"][order]
    seconds[is_ping & np.isnan(seconds)] = ping_seconds
    seconds[is_ping & ~belongs] = np.nan
    return _sums(order[owner], seconds, len(order))


def _sums(group: Array, values: Array, groups: int) -> Array:
    """NaN for a group with no known value."""
    known = np.flatnonzero(~np.isnan(values))
    sums = np.full(groups, np.nan)
    sums[group[known]] = 0
    np.add.at(sums, group[known], values[known])
    return sums


def _only(rows: clicks.Rows, wanted: Array) -> clicks.Rows:
    return rows if wanted.all() else {name: values[wanted] for name, values in rows.items()}


def _hours(time: Array) -> Array:
    hour = time // HOUR
    hour -= hour.min()
    first, last = np.full(hour.max() + 1, NEVER), np.full(hour.max() + 1, -NEVER)
    np.minimum.at(first, hour, time)
    np.maximum.at(last, hour, time)
    return np.column_stack([first[first != NEVER], last[first != NEVER]])
