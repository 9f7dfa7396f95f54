"""From the click log to each article's views and reading time, in one pass."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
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
COUNTS = ("views", "early", "timed_ever", "clicks", "timed", "read")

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
class Lookup:
    """The article that each id, or each URL, stands for."""

    texts: pa.Array
    articles: Array

    @classmethod
    def of(cls, connection: Connection, name: str, found: str) -> "Lookup":
        query = f"SELECT DISTINCT {name}, {found} FROM clicks_matches WHERE {found} IS NOT NULL"
        table = connection.sql(query).to_arrow_table()
        return cls(table[name].combine_chunks(), np.r_[table[found].to_numpy(), OTHER_PAGE])

    def __call__(self, column: pa.ChunkedArray) -> Array:
        texts = column.combine_chunks()
        places = pc.index_in(texts.dictionary, self.texts).fill_null(-1).to_numpy()
        articles: Array = self.articles[np.r_[places, -1]][texts.indices.fill_null(-1).to_numpy()]
        return articles


@dataclass(frozen=True)
class Site:
    """What the pass must know. Arrays are by article number, and times in microseconds."""

    params: LabelParams
    by_id: Lookup
    by_url: Lookup
    published: Array
    reading_seconds: Array
    ping_seconds: float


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
    site = Site(
        params,
        Lookup.of(connection, "article_id", "by_id"),
        Lookup.of(connection, "url", "by_url"),
        np.r_[NEVER, known["published"]],
        np.r_[np.nan, known["seconds"]],
        ping_seconds or np.nan,
    )
    totals, hours = _pass(Path(data), site, site.published)
    # An undated article's first hours begin at its first view, which only the pass can find.
    undated = (site.published == NEVER) & (totals["views"] > 0)
    if params.preset != "paper" and undated[OTHER_PAGE + 1 :].any():
        totals, hours = _pass(Path(data), site, np.where(undated, totals["began"], site.published))

    connection.register("tallies", pd.DataFrame(totals).reset_index(names="article"))
    connection.register("spans", pd.DataFrame(hours, columns=["begins", "ends"]))
    connection.execute(
        f"""
        CREATE TEMP TABLE logged AS
        SELECT article, make_timestamp(began) AS began, views, early, timed_ever,
            nullif(clicks, 0) AS clicks, timed / nullif(clicks, 0) AS timed_share,
            CASE WHEN timed > 0 AND reading_seconds > 0 THEN read / timed / {PARTS // 100} END
                AS read_percentage
        FROM tallies JOIN catalogue USING (article) WHERE views > 0;
        CREATE TEMP TABLE hours AS
        SELECT make_timestamp(min(begins)) AS begins, make_timestamp(max(ends)) AS ends
        FROM spans GROUP BY spans.begins // {HOUR}
        """
    )


def _pass(data: Path, site: Site, launched: Array) -> tuple[dict[str, Array], Array]:
    totals = {name: np.zeros(len(launched), np.int64) for name in COUNTS}
    totals["began"], hours = np.full(len(launched), NEVER), [np.empty((0, 2), np.int64)]
    columns = ["session", "timestamp", "article_id", "url", "is_ping"]
    columns += ["is_bot", "engaged_seconds"] * (site.params.preset != "paper")
    for part, spans in clicks.each_group(data, columns, partial(_tally, site, launched)):
        for name in totals:
            (np.minimum if name == "began" else np.add)(totals[name], part[name], out=totals[name])
        hours.append(spans)
    return totals, np.concatenate(hours)


def _tally(site: Site, launched: Array, log: pa.Table) -> tuple[dict[str, Array], Array]:
    by_id = site.by_id(log["article_id"])
    rows = {
        "session": log["session"].fill_null(clicks.NOBODY).to_numpy(),
        "time": log["timestamp"].to_numpy().view(np.int64),
        "article": np.where(by_id == OTHER_PAGE, site.by_url(log["url"]), by_id),
    }
    paper = site.params.preset == "paper"
    article, began, seconds = _by_the_paper(rows, log) if paper else _by_default(rows, log, site)

    counted = paper or (
        (began >= launched[article]) & (began - launched[article] < site.params.window_hours * HOUR)
    )
    timed = ~np.isnan(seconds)
    share = np.nan_to_num(np.minimum(seconds / site.reading_seconds[article], 1), copy=False)
    tallies = {
        "views": 1,
        "early": began < site.published[article],
        "timed_ever": timed,
        "clicks": counted,
        "timed": timed & counted,
        "read": np.rint(share * counted * PARTS),
    }
    totals = {name: np.zeros(len(launched), np.int64) for name in COUNTS}
    for name, values in tallies.items():
        np.add.at(totals[name], article, np.asarray(values, np.int64))
    totals["began"] = np.full(len(launched), NEVER)
    np.minimum.at(totals["began"], article, began)
    return totals, _hours(rows["time"])


def _by_the_paper(rows: clicks.Rows, log: pa.Table) -> tuple[Array, Array, Array]:
    """Each view's article, start and seconds. It lasts until the session's next."""
    rows = _only(rows, ~log["is_ping"].to_numpy())
    return rows["article"], rows["time"], _gaps(rows)


def _by_default(rows: clicks.Rows, log: pa.Table, site: Site) -> tuple[Array, Array, Array]:
    """The same without bots, reloads and pauses, and with engaged time where it is known."""
    rows = rows | {"engaged": log["engaged_seconds"].to_numpy(), "ping": log["is_ping"].to_numpy()}
    rows = _only(rows, ~log["is_bot"].fill_null(False).to_numpy())
    if rows["ping"].any():
        rows = _only(rows | {"engaged": _with_pings(rows, site.ping_seconds)}, ~rows["ping"])
    article, engaged, gap = rows["article"], rows["engaged"], _gaps(rows)
    gap[gap > site.params.max_gap_minutes * 60] = np.nan

    # A reload or a scroll event continues the view before it.
    begins = np.ones(len(article), bool)
    begins[1:] = (article[1:] != article[:-1]) | np.isnan(gap[:-1])
    view = np.cumsum(begins) - 1
    seconds = _sums(view, engaged, int(begins.sum()))
    seconds = np.where(np.isnan(seconds), np.bincount(view, gap), seconds)
    return article[begins], rows["time"][begins], seconds


def _gaps(rows: clicks.Rows) -> Array:
    """Seconds to the session's next row. Other pages count, or the front page would be reading."""
    session, gap = rows["session"], np.full(len(rows["session"]), np.nan)
    goes_on = (session[1:] == session[:-1]) & (session[1:] != clicks.NOBODY)
    np.divide(np.diff(rows["time"]), SECOND, out=gap[:-1], where=goes_on)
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
