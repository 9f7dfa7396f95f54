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
from headsmith.inference.inputs import Inputs
from headsmith.inference.predictor import Calibration, Card, Predictor
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training.blend import Blend, blend
from headsmith.training.fit import Fitted

OF_FIXED_WIDTH = ("features", "places")
PARITY_GROUPS, PROBED_GROUPS = 16, 4
PARITY_TOLERANCE = 1e-3


def export(task: Task, labels: Labels, fitted: Fitted, folder: Path) -> Blend:
    if not math.isfinite(fitted.loss):
        raise HeadsmithError(
            f"Training diverged in {fitted.params.precision}: the loss is not finite.\n"
            "Lower train.learning_rate, or set train.precision to 32-true."
        )
    inputs = fitted.inputs
    model = blend(fitted.network, inputs, labels)
    folder.mkdir(parents=True, exist_ok=True)
    fitted.tokenizer.save(str(folder / "tokenizer.json"))
    _write_graph(model, inputs, folder / "model.onnx")
    graph = fingerprints.of_folder(folder)

    axes = dict.fromkeys(labels.axes, Calibration())
    card = Card(
        task=task.name,
        axes=axes,
        unit=task.unit,
        language=labels.language,
        features=task.features_with(fitted.params),
        home_city=fitted.params.home_city,
    )
    card.write(folder)
    predictor = Predictor(folder)
    _check_parity(model, inputs, labels, predictor)

    cases = labels.to_judge("validation")
    axes = calibration.fit(cases, calibration.predict(predictor, labels.rows, cases))
    model_id = fingerprints.of_text(graph, repr(axes))
    card.model_copy(update={"id": model_id, "axes": axes}).write(folder)
    probed = labels.rows[labels.rows["group"].isin(cases["group"].unique()[:PROBED_GROUPS])]
    Predictor(folder).store_probe({str(name): list(probed[name]) for name in probed})
    (folder / "seen.json").write_text(json.dumps(labels.seen()))
    return model


def _write_graph(model: Blend, inputs: Inputs, path: Path) -> None:
    # Uneven lengths, or the exporter may conclude that the mask does nothing.
    example = inputs.batch_with_grams(np.argsort(inputs.lengths())[[0, 1, -1]])
    size = torch.export.Dim.DYNAMIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            model,
            tuple(map(torch.from_numpy, example.values())),
            input_names=list(example),
            output_names=["scores"],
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
    """The graph, on a padded batch, must agree with the model on each group alone."""
    groups = [np.asarray(rows) for rows in labels.rows.groupby("group").indices.values()]
    groups = groups[:: max(1, len(groups) // PARITY_GROUPS)]
    rows = np.concatenate(groups)
    alone = (inputs.batch_with_grams(group).values() for group in groups)
    expected = torch.cat([model(*map(torch.from_numpy, batch)) for batch in alone])
    found = np.column_stack(list(predictor.scores(labels.rows.iloc[rows]).values()))
    if not (gap := np.abs(found - expected.numpy()).max()) <= PARITY_TOLERANCE:
        raise HeadsmithError(
            f"The ONNX export differs from the trained model by {gap:.2g}.\n"
            "Choose another train.encoder."
        )
