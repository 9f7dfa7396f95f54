import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from headsmith import steps
from headsmith.evaluation import gate
from headsmith.params import GateParams
from headsmith.tasks import TASKS

EFFECTIVENESS, PARAMS = TASKS["effectiveness"], GateParams()


@pytest.fixture
def champion(released, tmp_path):
    return shutil.copytree(released.root / "build/effectiveness/model", tmp_path / "champion")


def against_champion(labels, predicted, champion):
    return gate.judge(EFFECTIVENESS, labels, predicted, champion, PARAMS).objections["champion"]


def test_shuffled_labels_are_never_better_than_chance(predicted):
    assert gate.against_chance(EFFECTIVENESS, predicted, PARAMS) == []
    for seed in range(40):
        shuffled = predicted.assign(
            truth=np.random.default_rng(seed).permutation(predicted["truth"])
        )
        assert gate.against_chance(EFFECTIVENESS, shuffled, PARAMS)


def test_a_model_clearly_worse_than_a_baseline_is_turned_down(predicted):
    noisy = predicted["model"] + np.random.default_rng(0).normal(0, 4, len(predicted))
    [reason] = gate.against_baselines(EFFECTIVENESS, predicted.assign(model=noisy), PARAMS)
    assert reason.startswith("Clearly worse than the tfidf baseline")


def test_a_challenger_needs_the_lower_log_loss(labels, predicted, champion):
    hint = 0.3 * (2 * predicted["truth"] - 1)
    better, worse = (predicted.assign(model=predicted["model"] + sign * hint) for sign in (1, -1))
    assert against_champion(labels, better, champion) == []
    assert "Not better than" in against_champion(labels, worse, champion)[0]


def test_rows_that_the_champion_has_seen_do_not_judge_it(labels, predicted, champion):
    # As if it had trained on all but ten of today's test rows, under other ids.
    earlier = labels.rows.iloc[:-10].assign(split="train", group="another id")
    (champion / "seen.json").write_text(json.dumps(replace(labels, rows=earlier).seen()))
    assert against_champion(labels, predicted, champion) == [
        "Only 10 test groups are new to the champion, and 20 are needed."
    ]


def test_the_champion_stays_where_the_reading_axis_would_be_lost(labels, predicted, champion):
    clicks_only = replace(labels, cases=labels.cases[labels.cases["axis"] == "clicks"])
    assert against_champion(clicks_only, predicted, champion) == [
        "It would lose the champion's reading axis."
    ]


def test_headlines_in_another_language_stop_the_run(simulated, quick, tmp_path):
    finnish = quick.model_copy(update={"language": "fi"})
    with pytest.raises(Exception, match=r"look like en.\nSet `language: en` in params.yaml"):
        steps.label("ranking", finnish, simulated.data, tmp_path)
