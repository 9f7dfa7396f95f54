"""How does a sentence read as a headline? Each of its words is kept or dropped."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from headsmith import fingerprints
from headsmith.data.sql import Connection
from headsmith.inference import context, prose
from headsmith.params import Params
from headsmith.tasks import alignment, splits
from headsmith.tasks.labels import NO_RIVAL, Labels
from headsmith.tasks.task import Task

# A headline is looked for in this many sentences, and so only in this much of a body.
OPENING_SENTENCES = 5
FEWEST_WORDS = 3
# More would take longer to learn from than they are worth.
MAX_HEADLINES = 20_000


def label(connection: Connection, params: Params) -> Labels:
    dropped = Counter[str]()
    examples = [*_given(connection, params, dropped), *_from_headlines(connection, params, dropped)]
    table = pd.DataFrame(examples, columns=["group", "time", "headline", "sentence", "keep"])
    words = pd.DataFrame(context.word_rows(table["sentence"].tolist()))
    rows = table.drop(columns="sentence").explode("keep", ignore_index=True).join(words)
    rows = rows.astype({"keep": bool}).assign(
        time=pd.to_datetime(rows["time"]), representative=True
    )
    keep = rows["keep"].astype(float)
    cases = pd.DataFrame(
        {
            "axis": pd.Series("keep", rows.index, "str"),
            "row": rows.index,
            "rival": NO_RIVAL,
            "truth": keep,
            "target": keep,
            "weight": 1.0,
            "clear": np.array([word[0].isalnum() for word in rows["word"]], dtype=bool),
        }
    )
    return splits.by_time(Labels(rows, cases, dict(+dropped)), params.split)


def _given(connection: Connection, params: Params, dropped: Counter[str]) -> Iterator[Any]:
    given = """
        SELECT sentence, compression, article_id, published_at
        FROM compressions LEFT JOIN articles USING (article_id) ORDER BY ALL
    """
    for sentence, short, id, time in connection.execute(given).fetchall():
        if max(len(sentence), len(short)) > prose.MAX_SENTENCE_CHARACTERS:
            dropped[f"sentence has more than {prose.MAX_SENTENCE_CHARACTERS} characters"] += 1
        elif match := _best_match(short, [sentence], params):
            yield id or fingerprints.of_text(sentence), time, short, *match
        else:
            dropped["compression is not made of its sentence's words"] += 1


def _from_headlines(connection: Connection, params: Params, dropped: Counter[str]) -> Iterator[Any]:
    newest = """
        SELECT article_id, published_at, headline, left(body, ?) FROM articles
        ORDER BY published_at DESC, article_id
    """
    reach = OPENING_SENTENCES * prose.MAX_SENTENCE_CHARACTERS
    found = 0
    for id, time, headline, body in connection.execute(newest, [reach]).fetchall():
        if not body:
            dropped["article has no body"] += 1
            continue
        if found == MAX_HEADLINES:
            dropped[f"older than the newest {MAX_HEADLINES:,} headlines that were used"] += 1
            continue
        opening = [span.of(body) for span in prose.sentences(body, params.language)]
        match = _best_match(headline[:reach], opening[:OPENING_SENTENCES], params)
        # Some feeds repeat the headline as the body's first line.
        if match and sum(match[1]) < len(match[1]) - 1:
            found += 1
            yield id, time, headline, *match
        else:
            dropped["headline is not a shortening of an opening sentence"] += 1


def _best_match(short: str, sentences: list[str], params: Params) -> tuple[str, list[bool]] | None:
    """The sentence that has most of these words in order, and which of its own words they are."""
    wanted = [prose.stem(word) for word in prose.split(short)]
    matches = [
        (sentence, alignment.words_of(wanted, [prose.stem(w) for w in prose.split(sentence)]))
        for sentence in sentences
    ]
    best = max(matches, key=lambda match: sum(match[1]), default=None)
    words = sum(word[0].isalnum() for word in prose.split(short))
    enough = max(FEWEST_WORDS, params.label.min_words_found * words)
    return best if best and sum(best[1]) >= enough else None


COMPRESSION = Task(
    name="compression",
    label=label,
    metric="auc",
    clear="without_punctuation",
    listing=("group", "sentence", "start", "end", "word", "keep", "split"),
    groups="sentences",
    question="How does this sentence read as a headline?",
    answers={"keep": ("drop", "keep")},
    limits=(
        "It only drops words. It can't change a tense, or put a name in place of “she”.",
        "Negation, hedges and attribution are protected by word lists, which miss some.",
    ),
    unit="word",
)
