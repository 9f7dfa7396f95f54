"""Where a workspace stands: what it holds, what it can train, and what to do next.

It must answer at once, so it counts with SQL alone and labels nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from headsmith.data import matching, needs, sql, tables
from headsmith.data.matching import Match
from headsmith.data.tables import Kind
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.entry import Entry
from headsmith.registry.store import Registry
from headsmith.workspace import Workspace

# What each task's groups are, and a query for them. Labelling can only leave fewer.
GROUPS = {
    "effectiveness": (
        "articles with traffic",
        "SELECT article FROM clicks_matches UNION SELECT article FROM totals_matches",
    ),
    "ranking": (
        "tests with rival wordings",
        """SELECT test_id FROM tests GROUP BY test_id, image_id HAVING count(*) > 1
        UNION SELECT test_id FROM preferences""",
    ),
    "key_sentences": (
        "articles with a body and a post or mark",
        """SELECT article FROM numbered JOIN articles USING (article_id) WHERE body IS NOT NULL
        INTERSECT (SELECT article FROM posts_matches UNION SELECT article FROM marks_matches)""",
    ),
    "compression": (
        "compressions, or bodies (which count only if the headline shortens an early sentence)",
        """SELECT article_id FROM articles WHERE body IS NOT NULL
        UNION SELECT coalesce(article_id, sentence) FROM compressions""",
    ),
}
FEWEST = 3 * needs.MIN_GROUPS


@dataclass(frozen=True)
class TableStatus:
    rows: int
    first: datetime | None
    last: datetime | None
    match: Match | None


@dataclass(frozen=True)
class TaskStatus:
    can_train: bool
    reason: str
    remedy: str | None = None


@dataclass(frozen=True)
class Status:
    tables: dict[str, TableStatus]
    tasks: dict[str, TaskStatus]
    production: Entry | None
    registry_fault: str | None
    next: str


def of(workspace: Workspace, params: Params) -> Status:
    present = tables.present(workspace.data)
    with sql.connect() as connection:
        tables.attach(connection, workspace.data)
        matches = {match.table: match for match in matching.match(connection, matching.JOINED)}
        held = {name: _table(connection, name, matches.get(name)) for name in present}
        tasks = {name: _task(connection, name, held) for name in needs.NEEDS}
    try:
        live, fault = Registry(params, workspace.root).production(), None
    except HeadsmithError as error:
        live, fault = None, str(error)
    return Status(held, tasks, live, fault, _next(workspace, held, tasks, live))


def _table(connection: sql.Connection, name: str, match: Match | None) -> TableStatus:
    columns = tables.TABLES[name].columns
    moments = {Kind.TIME: "{}", Kind.END_TIME: "{} - INTERVAL 1 SECOND"}  # An end is exclusive.
    times = ", ".join(moments[c.kind].format(c.name) for c in columns if c.kind in moments)
    times = times or "NULL"
    [(rows, first, last)] = connection.execute(
        f"SELECT count(*), min(least({times})), max(greatest({times})) FROM {name}"
    ).fetchall()
    return TableStatus(rows, first, last, match)


def _task(connection: sql.Connection, name: str, held: Mapping[str, TableStatus]) -> TaskStatus:
    if lacking := needs.missing(name, held):
        return TaskStatus(False, needs.describe(lacking), f"headsmith import {lacking[0][0]} FILE")
    used = [table for choice in needs.NEEDS[name] for table in choice if table in held]
    for table in used:
        if (match := held[table].match) and match.fault:
            reason = f"almost no {table} match an article"
            return TaskStatus(False, reason, match.remedy)
    groups, query = GROUPS[name]
    [(count,)] = connection.execute(f"SELECT count(COLUMNS(*)) FROM ({query})").fetchall()
    if count < FEWEST:
        reason = f"it has {count:,} {groups}, and needs at least {FEWEST}"
        return TaskStatus(False, reason, f"headsmith import {used[-1]} FILE")
    return TaskStatus(True, f"it has {count:,} {groups}")


def _next(
    workspace: Workspace,
    held: Mapping[str, TableStatus],
    tasks: Mapping[str, TaskStatus],
    live: Entry | None,
) -> str:
    for table in held.values():
        if table.match and table.match.remedy:
            return table.match.remedy
    if not live:
        can_train = any(task.can_train for task in tasks.values())
        return "headsmith run" if can_train else _nearest(held, tasks)
    changed = (tables.TABLES[name].file(workspace.data).stat().st_mtime for name in held)
    is_behind = max(changed, default=0) > live.created_at.timestamp()
    return "headsmith run" if is_behind else "headsmith serve"


def _nearest(held: Mapping[str, TableStatus], tasks: Mapping[str, TaskStatus]) -> str:
    """The remedy of the first task that has been begun on."""
    begun = (name for name in tasks if len(needs.missing(name, held)) < len(needs.NEEDS[name]))
    return str(tasks[next(begun, "effectiveness")].remedy)
