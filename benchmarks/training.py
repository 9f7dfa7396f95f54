"""Search and training, beside the Hugging Face Trainer's search, on this machine's CPU or GPU.

    python benchmarks/training.py DATA [--rows N] [--set section.key=value]

Both get the same encoder, rows, targets and number of trials. The Trainer and its Optuna search
are otherwise on their defaults, and are spared their checkpoints and the refit of the best trial.
"""

import argparse
import json
import platform
import tempfile
import time
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import optuna
import pandas as pd
import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    Trainer,
    TrainingArguments,
)

from headsmith import steps, telemetry, workspace
from headsmith.data.importing import import_files
from headsmith.evaluation import calibration
from headsmith.params import Params
from headsmith.tasks import TASKS, labelling
from headsmith.training import encoders, hardware, search, studies

TASK = TASKS["effectiveness"]


def cnn_labels(data, rows, params):
    with tempfile.TemporaryDirectory() as scratch:
        made = workspace.init(Path(scratch))
        articles = made.root / "articles.csv"
        pd.read_csv(data / "cnn-facebook/articles.csv.gz").head(rows).to_csv(articles, index=False)
        import_files(made, "articles", [articles])
        import_files(made, "totals", [data / "cnn-facebook/totals.csv.gz"])
        return labelling.label(TASK, params, made.data)


def own_search(labels, params):
    study = studies.open_study("benchmark")
    search.search(study, TASK, labels, params.train, params.tune)
    return study.best_value


def trainer_search(labels, params):
    """Returns the lowest validation loss, measured as Headsmith measures its own."""
    name, validation = params.train.encoder, labels.of("validation")
    tokenizer = AutoTokenizer.from_pretrained(name)
    shape = {"num_labels": 1, "problem_type": "multi_label_classification"}
    shape["num_hidden_layers"] = encoders.load(params.train)[0].config.num_hidden_layers

    def examples(cases):
        texts = labels.rows["headline"].iloc[cases["row"]]
        return [
            {**tokenizer(text, truncation=True), "labels": [target]}
            for text, target in zip(texts, cases["target"], strict=True)
        ]

    def measure(predicted):
        logits = predicted.predictions[:, 0].astype(float)
        return {"calibrated": calibration.loss_when_calibrated(validation, logits)}

    trainer = Trainer(
        model_init=lambda: AutoModelForSequenceClassification.from_pretrained(name, **shape),
        args=TrainingArguments(save_strategy="no", disable_tqdm=True),
        train_dataset=examples(labels.to_train()),
        eval_dataset=examples(validation),
        processing_class=tokenizer,
        compute_metrics=measure,
    )
    with redirect_stdout(StringIO()):
        return trainer.hyperparameter_search(
            compute_objective=lambda metrics: metrics["eval_calibrated"],
            n_trials=params.tune.trials,
            backend="optuna",
            sampler=optuna.samplers.TPESampler(seed=params.train.seed),
        ).objective


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=3000, help="how many posts to read")
    parser.add_argument("--set", action="append", default=[], dest="overrides")
    given = parser.parse_args()
    telemetry.switch_off()

    params = Params.parse("", ["tune.trials=4", "tune.minutes=600", *given.overrides])
    labels = cnn_labels(given.data, given.rows, params)
    params = Params.parse(steps.prepare(TASK.name, params).training)
    encoders.load(params.train)  # Any download happens before the clock starts.

    on_gpu = hardware.accelerator(params.train) == "cuda"
    result = {
        "device": torch.cuda.get_device_name() if on_gpu else platform.machine(),
        "threads": torch.get_num_threads(),
        "precision": hardware.precision(params.train),
        "groups": labels.groups(),
    }
    for name, run in {"headsmith": own_search, "trainer": trainer_search}.items():
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            started = time.perf_counter()
            result[name] = {"loss": run(labels, params), "seconds": time.perf_counter() - started}
    result["ratio"] = result["trainer"]["seconds"] / result["headsmith"]["seconds"]
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
