"""Which tables each task learns from. `status` reads this without loading the tasks."""

from collections.abc import Collection, Iterable

# A task can run when it has at least one table of each tuple.
NEEDS = {
    "effectiveness": (("articles",), ("clicks", "totals")),
    "ranking": (("tests", "preferences"),),
    "key_sentences": (("articles",), ("posts", "marks")),
    "compression": (("articles", "compressions"),),
}
# In each split. A bootstrap over fewer groups than this says nothing.
MIN_GROUPS = 20


def missing(task: str, tables: Collection[str]) -> list[tuple[str, ...]]:
    return [choice for choice in NEEDS[task] if not set(choice) & set(tables)]


def lacks(task: str, tables: Collection[str]) -> str | None:
    """Why these tables are not enough, if they aren't."""
    lacking = missing(task, tables)
    return f"{describe(lacking)} (see headsmith import)" if lacking else None


def describe(lacking: Iterable[tuple[str, ...]]) -> str:
    return f"it needs {', and '.join(' or '.join(choice) for choice in lacking)}"
