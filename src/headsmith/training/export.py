"""From a fitted network to the folder that is judged, stored and served."""

import json
import logging
import math
import warnings
from pathlib import Path

import numpy as np
import torch

from headsmith import fingerprints
from headsmith.errors import HeadsmithError
from headsmith.evaluation import calibration
from headsmith.inference.inputs import NAMES, Inputs
from headsmith.inference.predictor import Calibration, Card, Predictor
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training.fit import Fitted

PARITY_ROWS = 32
PARITY_TOLERANCE = 1e-3


def export(task: Task, labels: Labels, fitted: Fitted, folder: Path) -> None:
    if not math.isfinite(fitted.loss):
        raise HeadsmithError(
            f"Training diverged in {fitted.params.precision}: the loss is not finite.\n"
            "Lower train.learning_rate, or set train.precision to 32-true."
        )
    folder.mkdir(parents=True, exist_ok=True)
    fitted.tokenizer.save(str(folder / "tokenizer.json"))
    _write_graph(task, fitted, folder / "model.onnx")
    graph = fingerprints.of_folder(folder)

    axes = dict.fromkeys(labels.axes, Calibration())
    card = Card(task=task.name, axes=axes, features=task.features)
    card.write(folder)
    predictor = Predictor(folder)
    _check_parity(labels, fitted, predictor)

    cases = labels.to_judge("validation")
    axes = calibration.fit(cases, calibration.predict(predictor, labels.rows, cases))
    model_id = fingerprints.of_text(graph, repr(axes))
    card.model_copy(update={"id": model_id, "axes": axes}).write(folder)
    (folder / "seen.json").write_text(json.dumps(labels.seen()))


def _write_graph(task: Task, fitted: Fitted, path: Path) -> None:
    # Uneven lengths, or the exporter may conclude that the mask does nothing.
    rows = {"headline": ["a b c d e", "a b", "a"], "access": ["free", "paid", "free"]}
    example = Inputs.of(rows, fitted.tokenizer, task.features).batch(np.arange(3))
    any_size = torch.export.Dim.DYNAMIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            fitted.network,
            tuple(map(torch.from_numpy, example.values())),
            input_names=NAMES,
            output_names=["scores"],
            dynamic_shapes=({0: any_size, 1: any_size}, {0: any_size, 1: any_size}, {0: any_size}),
            verbose=False,
        )
    assert program is not None
    # The exporter notes where each node came from, with this machine's paths.
    program.model.graph.metadata_props.clear()
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.save(path)


def _check_parity(labels: Labels, fitted: Fitted, predictor: Predictor) -> None:
    """The graph, on a padded batch, must agree with the network on each row alone."""
    rows = labels.rows.sample(min(PARITY_ROWS, len(labels.rows)), random_state=0)
    inputs = Inputs.of(rows, fitted.tokenizer, predictor.card.features)
    with torch.inference_mode():
        expected = torch.cat(
            [
                fitted.network(*map(torch.from_numpy, inputs.batch(np.array([row])).values()))
                for row in range(len(rows))
            ]
        )
    gap = np.abs(np.column_stack(list(predictor.scores(rows).values())) - expected.numpy()).max()
    if not gap <= PARITY_TOLERANCE:
        raise HeadsmithError(
            f"The ONNX export of {fitted.params.encoder} differs from the trained model by "
            f"{gap:.2g}.\nChoose another train.encoder."
        )
