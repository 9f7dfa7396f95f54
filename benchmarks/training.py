"""Training throughput, beside a plain transformers loop, on this machine's CPU or GPU.

    python benchmarks/training.py DATA [--rows N] [--set section.key=value]

Both fine-tune the same encoder for the same epochs and batch size on the CNN headlines. The plain
loop is what transformers' defaults give: full precision, shuffled batches padded to their longest
headline, the encoder's own dropout, and every weight trained.
"""

import argparse
import json
import platform
import tempfile
import time
from pathlib import Path

import pandas as pd
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from headsmith import steps, telemetry, workspace
from headsmith.data.importing import import_files
from headsmith.evaluation import calibration
from headsmith.params import Params
from headsmith.tasks import TASKS, labelling
from headsmith.training import encoders, hardware
from headsmith.training.fit import fit

TASK = TASKS["effectiveness"]


def cnn_labels(data, rows, params):
    with tempfile.TemporaryDirectory() as scratch:
        made = workspace.init(Path(scratch))
        articles = made.root / "articles.csv"
        pd.read_csv(data / "cnn-facebook/articles.csv.gz").head(rows).to_csv(articles, index=False)
        import_files(made, "articles", [articles])
        import_files(made, "totals", [data / "cnn-facebook/totals.csv.gz"])
        return labelling.label(TASK, params, made.data)


def plain_loop(labels, params):
    """Returns the validation loss, measured as Headsmith measures its own."""
    torch.manual_seed(params.seed)
    tokenizer = AutoTokenizer.from_pretrained(params.encoder)
    model = AutoModelForSequenceClassification.from_pretrained(params.encoder, num_labels=1)
    model.to(params.accelerator).train()

    def logits(cases):
        texts = labels.rows["headline"].iloc[cases["row"]].tolist()
        batch = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        return model(**batch.to(params.accelerator)).logits[:, 0]

    train, size = labels.to_train(), params.batch_size
    starts = range(0, len(train), size)
    optimiser = torch.optim.AdamW(model.parameters(), lr=params.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, params.epochs * len(starts))
    for epoch in range(params.epochs):
        shuffled = train.sample(frac=1, random_state=epoch)
        for start in starts:
            cases = shuffled[start : start + size]
            target = torch.tensor(cases["target"].tolist(), device=params.accelerator)
            torch.nn.functional.binary_cross_entropy_with_logits(logits(cases), target).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    validation = labels.of("validation")
    model.eval()
    with torch.inference_mode():
        return calibration.loss_when_calibrated(
            validation, logits(validation).cpu().double().numpy()
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=8000, help="how many posts to read")
    parser.add_argument("--set", action="append", default=[], dest="overrides")
    arguments = parser.parse_args()
    telemetry.switch_off()

    params = Params.parse("", arguments.overrides)
    labels = cnn_labels(arguments.data, arguments.rows, params)
    train = Params.parse(steps.prepare(TASK.name, params).training).train
    encoders.load(train)  # Any download happens before the clock starts.

    started = time.perf_counter()
    fitted = fit(TASK, labels, train, "Headsmith")
    between = time.perf_counter()
    plain_loss = plain_loop(labels, fitted.params)
    ours, theirs = between - started, time.perf_counter() - between

    headlines = len(labels.to_train()) * fitted.params.epochs
    on_gpu = hardware.accelerator(train) == "cuda"
    result = {
        "device": torch.cuda.get_device_name() if on_gpu else platform.machine(),
        "threads": torch.get_num_threads(),
        "encoder": train.encoder,
        "precision": fitted.params.precision,
        "headlines": headlines,
        "headsmith": {"per_second": headlines / ours, "validation_loss": fitted.loss},
        "plain": {"per_second": headlines / theirs, "validation_loss": plain_loss},
        "ratio": theirs / ours,
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
