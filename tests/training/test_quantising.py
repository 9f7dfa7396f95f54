import json
import shutil

import numpy as np
import onnx_ir as ir
import pytest
from onnx import numpy_helper, parser, save

from headsmith.evaluation import calibration
from headsmith.inference import runtime
from headsmith.inference.inputs import Inputs
from headsmith.inference.predictor import Predictor
from headsmith.tasks import TASKS
from headsmith.training import encoders, quickening
from headsmith.training.quantising import quantise

LAYER = """
<ir_version: 10, opset_import: ["": 20]>
layer (float[rows, 32] x) => (float[rows, 32] y) {
    product = MatMul(x, weights)
    biased = Add(product, bias)
    unbiased = MatMul(x, weights)
    y = Add(biased, unbiased)
}
"""


@pytest.mark.parametrize("seed", range(3))
def test_integer_products_stay_close_beside_a_channel_that_dwarfs_the_rest(tmp_path, seed):
    random = np.random.default_rng(seed)
    x, weights, bias = (random.normal(size=s).astype("f") for s in ((400, 32), (32, 32), 32))
    x[:, 0], weights[0] = x[:, 0] * 100, weights[0] / 100
    model = parser.parse_model(LAYER)
    model.graph.initializer.extend(
        map(numpy_helper.from_array, (weights, bias), ("weights", "bias"))
    )
    save(model, graph := tmp_path / "layer.onnx")

    quantise(graph, graph, [{"x": x[:200]}, {"x": x[200:]}])
    operators = [node.op_type for node in ir.load(graph).graph]
    assert operators == ["Mul", "QuantizeLinear", *["MatMulIntegerToFloat"] * 2, "Add"]
    found, exact = runtime.session(graph).run(None, {"x": x})[0], 2 * x @ weights + bias
    assert (found - exact).std() < 0.04 * exact.std()


def test_a_released_model_is_in_integers_and_its_neighbours_do_not_move_it(
    released, ranking_labels
):
    folder = released.root / "build/effectiveness/model"
    assert json.loads((folder / "lineage.json").read_text())["training"]["int8"]["kept"]
    assert "MatMulIntegerToFloat" in {
        node.op_type for node in ir.load(folder / "encoder.onnx").graph
    }
    rows, predictor = ranking_labels.rows.head(60).assign(access="free"), Predictor(folder)
    alone = [predictor.scores(rows.iloc[[row]])["clicks"][0] for row in range(len(rows))]
    assert predictor.scores(rows)["clicks"] == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("fault", ["fall", "sway"])
def test_full_precision_stays_where_integers_do_worse(
    released, ranking_labels, quick, tmp_path, monkeypatch, fault
):
    folder = shutil.copytree(released.root / "build/ranking/model", tmp_path / "model")
    cases, before = ranking_labels.to_judge("validation"), (folder / "encoder.onnx").read_bytes()
    exact, scores = (
        calibration.predict(Predictor(folder), ranking_labels.rows, cases),
        Predictor.scores,
    )

    def faulty(self, rows):
        wins = scores(self, rows)["wins"]
        return {"wins": -wins if fault == "fall" else wins + len(wins) / 100}

    monkeypatch.setattr(Predictor, "scores", faulty)
    monkeypatch.setattr(quickening, "quantise", lambda _, to, __: to.write_bytes(before + b"2\0"))
    inputs = Inputs(ranking_labels.rows, encoders.load(quick.train)[1], ())
    trial, logits = quickening.quicken(TASKS["ranking"], ranking_labels, inputs, folder, exact)
    assert getattr(trial, fault) > 0.01
    assert not trial.kept
    assert logits is exact
    assert (folder / "encoder.onnx").read_bytes() == before
