"""A simulated newsroom and a tiny encoder, for tests that train for real."""

import contextlib
import json
import shutil
import subprocess
import sys
from collections import Counter

import pandas as pd

from headsmith import steps, workspace
from headsmith.data.simulator import Newsroom, simulate
from headsmith.data.simulator.filling import fill
from headsmith.params import Params
from headsmith_pipelines import on_dvc

NEWSROOM = Newsroom(articles=1200, clicks=80_000, tests=500, promoted=0)
WRITERS = Newsroom(articles=200, clicks=0, tests=0, promoted=200)
HEADLINE_TASKS = ("--task=effectiveness", "--task=ranking")
QUICK = ("tune.trials=2", "train.freeze=nothing", "train.precision=32-true")


def build_encoder(folder):
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    files = simulate(
        Newsroom(seed=99, articles=1500, clicks=0, tests=0, promoted=0), folder / ".text"
    )
    text = " ".join(pd.read_parquet(files["articles"])["headline"]).lower()
    splitter = pre_tokenizers.BertPreTokenizer()
    counts = Counter(word for word, _ in splitter.pre_tokenize_str(text))
    words = ["[PAD]", "[UNK]", *(word for word, count in counts.items() if count >= 10)]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), splitter
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", unk_token="[UNK]"
    ).save_pretrained(folder)

    torch.manual_seed(0)
    size = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **size)).save_pretrained(
        folder
    )


def build(root, encoder):
    fill(workspace.init(root, [f"train.encoder={encoder}", *QUICK]), NEWSROOM)


def copy(source, root):
    shutil.copytree(source.root, root)
    return workspace.Workspace(root)


def release(source, root):
    outcome = headsmith(copy(source, root), "run", *HEADLINE_TASKS, "--json").json
    assert {task["outcome"] for task in outcome["tasks"].values()} == {"released"}, outcome


def release_writers(root, encoder):
    """By calling the steps, which saves a minute of starting processes."""
    settings = [f"train.encoder={encoder}", *QUICK, "tune.trials=0", "train.epochs=2"]
    fill(made := workspace.init(root, settings), WRITERS)
    params, tasks = Params.read(made.params), ("key_sentences", "compression")
    with contextlib.chdir(root):
        for task in tasks:
            for stage in ("prepare", "label", "tune", "train", "evaluate", "drift"):
                on_dvc.stage(stage, task, params)
            at = on_dvc.Outputs.of(task)
            steps.gate(task, params, at.labels, at.model, at.reports, at.drift, root / task)
        verdicts = steps.release(params, [root / task for task in tasks])
    assert {verdict.outcome for verdict in verdicts} == {"released"}, verdicts


def headsmith(where, *arguments, fails=False, program="headsmith", **options):
    """Run the real command in a workspace. `.json` is its output, parsed, if it was asked for."""
    done = subprocess.run(
        [sys.executable, "-m", program, *map(str, arguments)],
        cwd=where.root if isinstance(where, workspace.Workspace) else where,
        capture_output=True,
        text=True,
        **options,
    )
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    done.json = json.loads(done.stdout) if "--json" in arguments and not fails else None
    return done
