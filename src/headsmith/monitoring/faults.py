"""Signs that the data is broken, which training on it would only make worse."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from headsmith.data import sql, tables
from headsmith.monitoring import windows
from headsmith.params import MonitorParams
from headsmith.tasks.task import Task

SHORTEST_SILENCE = pd.Timedelta(days=3)
TOO_YOUNG = "too young to label"


class Feeds:
    """The days on which each of the things that a task needs brought rows."""

    def __init__(self, task: Task, data: Path) -> None:
        with sql.connect() as connection:
            tables.attach(connection, data)
            found = {names: _days(connection, names) for names in task.needs}
        today = pd.Timestamp.now("UTC").tz_localize(None)
        # An article that is scheduled for next week doesn't make the other feeds late.
        past = {names: days[days <= today] for names, days in found.items()}
        self._days = {" or ".join(names): days for names, days in past.items() if len(days)}
        self._today = today

    def stalled(self) -> Iterator[str]:
        """Feeds that fell silent while the others went on."""
        for name, days in self._days.items():
            newest = max(other.max() for other in self._days.values())
            if _is_late(days, newest):
                yield f"The {name} stop on {days.max():%F}, and other data goes on to {newest:%F}."

    def stale(self) -> Iterator[str]:
        """The one finding that depends on the wall clock."""
        if self._days and all(_is_late(days, self._today) for days in self._days.values()):
            newest = max(days.max() for days in self._days.values())
            yield f"Nothing has been imported that is newer than {newest:%F}."


def vanished(usual: pd.DataFrame, new: pd.DataFrame, params: MonitorParams) -> Iterator[str]:
    """What the model's own rows mostly had, and the newest mostly lack."""
    before, after = _presence(usual), _presence(new)
    for name in [name for name in before if name in after]:
        rows = pd.DataFrame({"time": new["time"], "has": after[name]}).dropna()
        window = windows.newest(rows, params.window_days, params.min_groups)
        share, usual_share = window["has"].mean(), before[name].mean()
        if len(window) >= params.min_groups // 2 and usual_share > 0.2 and share < usual_share / 2:
            yield f"Only {share:.0%} of new articles have {name}; usually {usual_share:.0%} do."


def _presence(rows: pd.DataFrame) -> "dict[str, pd.Series[bool]]":
    """Whether each row has each thing, for the rows that could have it by now."""
    found = {}
    dropped = rows.get("dropped", pd.Series(index=rows.index, dtype="str"))
    if "read_percentage" in rows:
        found["any traffic"] = dropped[dropped != TOO_YOUNG].isna()
        found["reading times"] = rows.loc[dropped.isna(), "read_percentage"] > 0
    if "section" in rows:
        found["a section"] = rows["section"].notna()
    return found


def _days(connection: sql.Connection, names: tuple[str, ...]) -> "pd.Series[pd.Timestamp]":
    queries = [
        f"""SELECT DISTINCT date_trunc('day', "{column.name}") AS day FROM {name}"""
        for name in names
        for column in tables.TABLES[name].columns
        if column.kind.sql_type == "TIMESTAMP"
    ]
    if "marks" in names:  # They have no time of their own.
        queries.append("SELECT published_at::DATE FROM articles SEMI JOIN marks USING (article_id)")
    query = " UNION ".join(["SELECT NULL::TIMESTAMP AS day", *queries])
    days: pd.Series[pd.Timestamp] = connection.sql(query).df()["day"].dropna().sort_values()
    return days


def _is_late(days: "pd.Series[pd.Timestamp]", now: pd.Timestamp) -> bool:
    """Silent for twice as long as it lately has been. Totals may well come once a month."""
    longest = days.tail(90).diff().max() if len(days) > 1 else pd.Timedelta.max / 2
    return bool(now - days.max() > max(2 * longest, SHORTEST_SILENCE))
