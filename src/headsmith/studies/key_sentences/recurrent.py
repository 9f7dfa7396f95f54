"""The paper's model: word2vec, a bidirectional LSTM, and an SVM on its backward states."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.svm import SVC
from torch import Tensor, nn

from headsmith.inference.inputs import Floats

CUTS = (10, 20, 30)
# The paper gives none of these.
HIDDEN_UNITS = 64
EPOCHS = 4
SVM_WORDS = 4000


@dataclass(frozen=True)
class Article:
    words: Tensor
    """Each word's row in the table of vectors."""
    sentence: Tensor
    """Each word's sentence."""
    key: Tensor
    """For each sentence."""

    @property
    def word_labels(self) -> Tensor:
        return self.key[self.sentence].float()


def augmented(articles: Sequence[Article]) -> Iterator[Article]:
    """Each article, and a copy cut at 10, 20 and 30 sentences where that loses no key sentence."""
    for article in articles:
        yield article
        for cut in CUTS:
            if len(article.key) > cut and not article.key[cut:].any():
                early = article.sentence < cut
                yield Article(article.words[early], article.sentence[early], article.key[:cut])


class Tagger(nn.Module):
    def __init__(self, vectors: Floats) -> None:
        super().__init__()
        self.vectors = nn.Embedding.from_pretrained(torch.tensor(vectors, dtype=torch.float32))
        self.lstm = nn.LSTM(vectors.shape[1], HIDDEN_UNITS, bidirectional=True)
        self.output = nn.Linear(2 * HIDDEN_UNITS, 1)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's logit, and its backward state."""
        states = self.lstm(self.vectors(words))[0]
        return self.output(states)[:, 0], states[:, HIDDEN_UNITS:]

    def loss(self, article: Article) -> Tensor:
        logits = self(article.words)[0]
        return nn.functional.binary_cross_entropy_with_logits(logits, article.word_labels)


def predict(
    vectors: Floats,
    train: Sequence[Article],
    validation: Sequence[Article],
    test: Sequence[Article],
    seed: int,
) -> dict[str, Floats]:
    """A score for each sentence of the test articles, with the SVM and without."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    examples = list(augmented(train))
    tagger = _fit(Tagger(vectors), examples, validation, random)
    with torch.inference_mode():
        svm = _fit_svm(tagger, examples, random)
        read = [(article, *tagger(article.words)) for article in test]
    return {
        # Alone, the network gives a sentence the score of its most active word.
        "lstm": np.concatenate([_by_sentence(a, logits, "max") for a, logits, _ in read]),
        "lstm_svm": np.concatenate(
            [_by_sentence(a, svm.decision_function(states), "mean") for a, _, states in read]
        ),
    }


def _fit(
    tagger: Tagger,
    examples: Sequence[Article],
    validation: Sequence[Article],
    random: np.random.Generator,
) -> Tagger:
    """The tagger after whichever epoch did best on the validation articles."""
    optimiser = torch.optim.Adam([p for p in tagger.parameters() if p.requires_grad], fused=True)
    epochs = []
    for _ in range(EPOCHS):
        for number in random.permutation(len(examples)):
            optimiser.zero_grad()
            tagger.loss(examples[number]).backward()
            optimiser.step()
        with torch.no_grad():
            loss = sum(float(tagger.loss(article)) for article in validation)
        epochs.append((loss, copy.deepcopy(tagger.lstm), copy.deepcopy(tagger.output)))
    _, tagger.lstm, tagger.output = min(epochs, key=lambda epoch: epoch[0])
    return tagger


def _fit_svm(tagger: Tagger, examples: Sequence[Article], random: np.random.Generator) -> Any:
    """On an even sample of key words and others, as its cost grows with the square of the rows."""
    labels = np.concatenate([article.word_labels for article in examples])
    wanted = np.zeros(len(labels), dtype=bool)
    for side in (0, 1):
        wanted[random.permutation(np.flatnonzero(labels == side))[: SVM_WORDS // 2]] = True
    parts = np.split(wanted, np.cumsum([len(article.words) for article in examples])[:-1])
    states = [tagger(a.words)[1][part] for a, part in zip(examples, parts, strict=True)]
    return SVC(kernel="rbf").fit(np.vstack(states), labels[wanted])


def _by_sentence(article: Article, scores: Any, how: str) -> Floats:
    return pd.Series(np.asarray(scores)).groupby(article.sentence.numpy()).agg(how).to_numpy()
