"""Write a simulated newsroom as a publisher would export it, with the truth kept apart."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from headsmith.data.simulator import clicks, desk, social, subeditor
from headsmith.data.simulator.newsroom import Newsroom

TABLES = ("articles", "clicks", "tests", "posts", "compressions")


def simulate(newsroom: Newsroom, folder: Path) -> dict[str, Path]:
    """Write the raw tables into `folder`, and return the file of each, ready to import.

    `truth_articles.parquet` and `truth_tests.parquet` lie beside them, and hold what was planted.
    """
    folder.mkdir(parents=True, exist_ok=True)
    files = {table: folder / f"{table}.parquet" for table in TABLES}
    # A table left from an earlier simulation would be taken for part of this one.
    for file in files.values():
        file.unlink(missing_ok=True)
        _truth_file(file).unlink(missing_ok=True)

    articles = pa.Table.from_pylist(list(desk.articles(newsroom)))
    _write_apart(articles, files["articles"], key=["article_id"], truth=["appeal", "engagement"])
    if newsroom.clicks:
        _write_chunks(clicks.log(newsroom, articles), files["clicks"])
    if newsroom.tests:
        tests = pa.Table.from_pylist(list(desk.tests(newsroom)))
        _write_apart(tests, files["tests"], key=["test_id", "headline"], truth=["click_rate"])
    if newsroom.promoted:
        rows = articles.to_pylist()
        posts = pa.Table.from_pylist(list(social.posts(newsroom, rows)))
        _write_apart(posts, files["posts"], key=["post_id"], truth=["pull"])
        shortened = pa.Table.from_pylist(list(subeditor.compressions(newsroom, rows)))
        pq.write_table(shortened, files["compressions"])
    return {table: file for table, file in files.items() if file.exists()}


def _truth_file(file: Path) -> Path:
    return file.with_name(f"truth_{file.name}")


def _write_apart(table: pa.Table, file: Path, key: list[str], truth: list[str]) -> None:
    pq.write_table(table.drop_columns(truth), file)
    pq.write_table(table.select(key + truth), _truth_file(file))


def _write_chunks(chunks: Iterator[pa.Table], file: Path) -> None:
    first = next(chunks)
    with pq.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for chunk in chunks:
            writer.write_table(chunk)
