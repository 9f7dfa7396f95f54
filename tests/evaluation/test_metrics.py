import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

from headsmith.evaluation import calibration, metrics
from headsmith.tasks.labels import NO_RIVAL, Labels


def cases_of(truth, logits, story=None, rival=-1):
    story = range(len(truth)) if story is None else story
    columns = {"truth": np.array(truth, float), "model": np.array(logits, float), "story": story}
    return pd.DataFrame(columns).assign(axis="clicks", rival=rival)


@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3), st.integers(1, 4)), max_size=30))
def test_weighted_metrics_agree_with_scikit_learn(rows):
    truth, logits, weights = np.array([(0, 1, 1), (1, 1, 1), *rows], dtype=float).T
    auc = roc_auc_score(truth, logits, sample_weight=weights)
    loss = log_loss(truth, expit(logits), sample_weight=weights)
    assert metrics.METRICS["auc"](truth, logits)(weights) == pytest.approx(auc)
    assert metrics.METRICS["log_loss"](truth, logits)(weights) == pytest.approx(loss)


def test_a_tie_is_half_right():
    assert metrics.bootstrap(cases_of([1, 1, 0, 0], [2, 0, -1, 3]), "model", "accuracy")[0] == 0.625


def test_copies_within_a_story_do_not_narrow_the_interval():
    truth, logits = np.random.default_rng(0).integers(2, size=(2, 50))
    once = cases_of(truth, logits - 0.5)
    copies = pd.concat([once] * 20, ignore_index=True)
    assert metrics.with_interval(copies, "model", "auc") == metrics.with_interval(
        once, "model", "auc"
    )


def test_calibration_undoes_overconfidence_and_bias():
    random = np.random.default_rng(0)
    honest = random.normal(size=20_000)
    cases = cases_of(random.random(20_000) < expit(honest), 4 * honest + 2)
    line = calibration.fit(cases, cases["model"].to_numpy())["clicks"]
    assert (line.slope, line.intercept) == pytest.approx((0.25, -0.5), abs=0.03)
    assert metrics.calibration_error(cases, "model") > 0.2
    cases["model"] = calibration.apply({"clicks": line}, cases, cases["model"].to_numpy())
    assert metrics.calibration_error(cases, "model") < 0.02


def test_calibration_never_reverses_scores_and_gives_pairs_no_intercept():
    pairs = cases_of([1, 1, 1, 0], [-1, -2, -1, 2], rival=0)
    line = calibration.fit(pairs, pairs["model"].to_numpy())["clicks"]
    assert (line.slope, line.intercept) == (0, 0)


def test_a_lucky_stretch_of_validation_rows_does_not_shift_every_probability():
    truth = [1.0] * 200 + [0.0] * 400 + [1.0] * 300 + [0.0] * 100
    rows = pd.DataFrame({"split": ["train"] * 600 + ["validation"] * 400, "representative": True})
    cases = pd.DataFrame({"axis": "clicks", "row": rows.index, "rival": NO_RIVAL, "truth": truth})
    labels = Labels(rows.assign(group=rows.index, story=rows.index), cases)
    line = calibration.on_validation(labels, np.zeros(400))["clicks"]
    assert line.intercept == pytest.approx(0, abs=0.02)
