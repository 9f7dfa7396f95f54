"""word2vec: loaded from a file, or trained on the workspace's own articles."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from headsmith.data import sql, tables
from headsmith.errors import HeadsmithError
from headsmith.inference import prose

MAX_ARTICLES = 20_000
MAX_LOADED_WORDS = 500_000


def obtain(file: str | None, data: Path, seed: int) -> Any:
    """As gensim's KeyedVectors."""
    try:
        from gensim.models import KeyedVectors, Word2Vec
    except ImportError:
        raise HeadsmithError(
            "The paper's model needs gensim.\n"
            "In Headsmith's checkout, run: pip install '.[word2vec]'"
        ) from None
    if not file:
        # One worker, or each run would give other vectors.
        texts = [[word.lower() for word in prose.split(body)] for body in _bodies(data)]
        return Word2Vec(texts, min_count=2, epochs=10, seed=seed, workers=1).wv
    try:
        path = Path(file).expanduser()
        return KeyedVectors.load_word2vec_format(
            path, binary=".bin" in path.suffixes, limit=MAX_LOADED_WORDS
        )
    except (EOFError, OSError, ValueError) as error:
        raise HeadsmithError(
            f"{file} can't be read as word vectors: {error}\n"
            "Set study.word_vectors to a file in word2vec's text format, or its .bin format."
        ) from None


def rows_of(words: Iterable[str], vectors: Any) -> list[int]:
    """An unknown word gets the row after the last."""
    known = vectors.key_to_index
    return [known.get(word, known.get(word.lower(), len(known))) for word in words]


def _bodies(data: Path) -> list[str]:
    with sql.connect() as connection:
        tables.attach(connection, data)
        query = "SELECT body FROM articles WHERE body IS NOT NULL ORDER BY hash(article_id) LIMIT ?"
        return [body for (body,) in connection.execute(query, [MAX_ARTICLES]).fetchall()]
