import json

from headsmith import steps
from headsmith.inference.predictor import Predictor
from headsmith.params import Params, TuneParams
from headsmith.tasks import TASKS
from headsmith.training import search, studies


def test_two_cpu_processes_train_prune_and_write_one_model(
    ranking_labels, quick, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    params = Params.parse(quick.model_dump_json(), ["train.devices=2", "train.accelerator=cpu"])
    study = studies.open_study("ddp")
    unbeatable = study.ask()
    unbeatable.suggest_int("epochs", 2, 2)
    for round_ in range(1, 7):
        unbeatable.report(0, round_)
    study.tell(unbeatable, 0)
    search.search(study, TASKS["ranking"], ranking_labels, params.train, TuneParams(trials=1))
    pruned = study.trials[1]
    assert (pruned.state.name, pruned.last_step) == ("PRUNED", 2)

    labels, model = tmp_path / "labels", tmp_path / "model"
    ranking_labels.write(labels)
    (tmp_path / "study.json").write_text(json.dumps({"best": {}, "trials": []}))
    steps.train("ranking", params, labels, tmp_path, model)
    assert sorted(tmp_path.rglob("*.onnx")) == [model / "encoder.onnx", model / "head.onnx"]
    assert not list(tmp_path.rglob("*.ckpt"))

    # The weights that were exported are the trained ones, not this process's untouched copy.
    steps.evaluate("ranking", labels, model, tmp_path / "reports")
    assert json.loads((tmp_path / "reports/metrics.json").read_text())["accuracy"] > 0.62
    assert Predictor(model).card.task == "ranking"
