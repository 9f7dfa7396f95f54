"""The classifiers that the study compares. Each answers a question's test rows.

`features` has a row for each of `examples`. Validation rows choose; test rows are only answered.
"""

import copy
import math
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from torch.nn.functional import cross_entropy

from headsmith.evaluation import linear
from headsmith.inference.inputs import Floats, Positions
from headsmith.training import network

BATCH_SIZE = 64
LEARNING_RATE = 3e-4
MOST_EPOCHS = 100
# Training ends after this many epochs with no gain on validation rows.
PATIENCE = 4


def tanh_head(features: Floats, examples: pd.DataFrame, classes: int, seed: int) -> Positions:
    """The paper's classifier, at the epoch with the lowest validation loss."""
    train, validation, test = _splits(examples)
    inputs = torch.tensor(StandardScaler().fit(features[train]).transform(features)).float()
    answers = torch.tensor(examples["answer"].to_numpy())
    torch.manual_seed(seed)
    head = network.head(inputs.shape[1], classes)
    optimiser = torch.optim.Adam(head.parameters(), LEARNING_RATE, fused=True)

    best, lowest, best_epoch = head, math.inf, 0
    for epoch in range(MOST_EPOCHS):
        for batch in torch.tensor(train)[torch.randperm(len(train))].split(BATCH_SIZE):
            optimiser.zero_grad()
            cross_entropy(head(inputs[batch]), answers[batch]).backward()
            optimiser.step()
        loss = cross_entropy(head(inputs[validation]), answers[validation]).item()
        if loss < lowest:
            best, lowest, best_epoch = copy.deepcopy(head), loss, epoch
        elif epoch - best_epoch >= PATIENCE:
            break
    return np.asarray(best(inputs[test]).argmax(1).numpy())


def logistic(features: Any, examples: pd.DataFrame) -> Positions:
    train, validation, test = _splits(examples)
    answers = examples["answer"].to_numpy()

    def fit(strength: float) -> Any:
        one = LogisticRegression(C=strength, solver="liblinear", random_state=0)
        return OneVsRestClassifier(one).fit(features[train], answers[train])

    def loss(model: Any) -> float:
        chances = model.predict_proba(features[validation])
        return float(log_loss(answers[validation], chances, labels=model.classes_))

    return np.asarray(min(map(fit, linear.STRENGTHS), key=loss).predict(features[test]))


def commonest(examples: pd.DataFrame) -> Positions:
    train, _, test = _splits(examples)
    return np.full(len(test), examples["answer"].iloc[train].mode().iloc[0])


def _splits(examples: pd.DataFrame) -> list[Positions]:
    return [np.flatnonzero(examples["split"] == name) for name in ("train", "validation", "test")]
