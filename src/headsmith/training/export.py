"""From a fitted network to the folder that is judged, stored and served."""

import json
import logging
import math
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from headsmith import fingerprints
from headsmith.errors import HeadsmithError
from headsmith.evaluation import calibration
from headsmith.inference.inputs import Inputs, Positions
from headsmith.inference.predictor import ENCODER, HEAD, Calibration, Card, Predictor
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training.batches import some_groups, tensors
from headsmith.training.blend import Blend, blend
from headsmith.training.fit import Fitted
from headsmith.training.network import Network
from headsmith.training.quickening import quicken

OF_FIXED_WIDTH = ("encoded", "features", "places")
PARITY_TEXTS, PROBED_TEXTS = 32, 8
PARITY_TOLERANCE = 1e-3


def export(task: Task, labels: Labels, fitted: Fitted, folder: Path) -> dict[str, Any]:
    """Returns what was chosen on the way, for the lineage."""
    if not math.isfinite(fitted.loss):
        raise HeadsmithError(
            f"Training diverged in {fitted.params.precision}: the loss is not finite.\n"
            "Lower train.learning_rate, or set train.precision to 32-true."
        )
    inputs, cases = fitted.inputs, labels.to_judge("validation")
    model = blend(fitted.network, inputs, labels)
    folder.mkdir(parents=True, exist_ok=True)
    fitted.tokenizer.save(str(folder / "tokenizer.json"))
    _write_graphs(model, inputs, folder)

    card = Card(
        task=task.name,
        axes=dict.fromkeys(labels.axes, Calibration()),
        unit=task.unit,
        language=labels.language,
        features=task.features_with(fitted.params),
        home_city=fitted.params.home_city,
    )
    card.write(folder)
    predictor = Predictor(folder)
    _check_parity(model, inputs, labels, predictor)
    logits = calibration.predict(predictor, labels.rows, cases)
    trial, logits = quicken(task, labels, inputs, folder, logits)

    axes = calibration.on_validation(labels, logits)
    graph = (fingerprints.of_file(folder / name) for name in (ENCODER, HEAD, "tokenizer.json"))
    card.model_copy(update={"id": fingerprints.of_text(*graph, repr(axes)), "axes": axes}).write(
        folder
    )
    probed = labels.rows.iloc[
        np.concatenate(some_groups(labels, inputs, "validation", PROBED_TEXTS))
    ]
    columns = {str(name): list(probed[name]) for name in probed}
    Predictor(folder).store_probe(columns, trial.rounding * trial.kept)
    (folder / "seen.json").write_text(json.dumps(labels.seen()))
    return {"share_of_grams": model.share, "int8": {"kept": trial.kept, **asdict(trial)}}


class _Encoding(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, input_ids: Tensor, attention_mask: Tensor, places: Any = None) -> Tensor:
        return self.network.encode(input_ids, attention_mask, places)


def _write_graphs(model: Blend, inputs: Inputs, folder: Path) -> None:
    # Uneven lengths, or the exporter may conclude that the mask does nothing.
    rows = np.argsort(inputs.lengths)[[0, 1, -1]]
    _write_graph(
        _Encoding(model.network).eval(), tensors(inputs.for_encoder(rows)), folder / ENCODER
    )
    _write_graph(model, _for_head(model, inputs, rows), folder / HEAD)


@torch.no_grad()
def _for_head(model: Blend, inputs: Inputs, rows: Positions) -> dict[str, Tensor]:
    encoded = model.network.encode(**tensors(inputs.for_encoder(rows)))
    return {"encoded": encoded} | tensors(inputs.for_head(rows))


def _write_graph(model: nn.Module, example: dict[str, Tensor], path: Path) -> None:
    size = torch.export.Dim.DYNAMIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            model,
            tuple(example.values()),
            input_names=list(example),
            output_names=["output"],
            dynamic_shapes=[
                {0: size} if n in OF_FIXED_WIDTH else {0: size, 1: size} for n in example
            ],
            verbose=False,
        )
    assert program is not None
    # The exporter notes where each node came from, with this machine's paths.
    program.model.graph.metadata_props.clear()
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.save(path)


@torch.inference_mode()
def _check_parity(model: Blend, inputs: Inputs, labels: Labels, predictor: Predictor) -> None:
    """The graphs, on many groups at once, must agree with the model on each group alone."""
    groups = some_groups(labels, inputs, "validation", PARITY_TEXTS)
    rows = np.concatenate(groups)
    expected = torch.cat([model(**_for_head(model, inputs, group)) for group in groups])
    found = np.column_stack(list(predictor.scores(labels.rows.iloc[rows]).values()))
    if not (gap := np.abs(found - expected.numpy()).max()) <= PARITY_TOLERANCE:
        raise HeadsmithError(
            f"The ONNX export differs from the trained model by {gap:.2g}.\n"
            "Choose another train.encoder."
        )
