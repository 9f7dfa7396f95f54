"""Work in progress that outlives a step: checkpoints, and the best trial's weights."""

import contextlib
import json
import os

import fsspec
import safetensors.torch

from headsmith.params import TrainParams
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training.fit import Fitted, untrained


def checkpoint(name: str) -> str:
    return f"{_folder()}/{name}.ckpt"


def keep(name: str, fitted: Fitted) -> None:
    """The facts are written last, so weights that have them are whole."""
    facts = {"params": fitted.params.model_dump(), "loss": fitted.loss}
    weights = {key: tensor.clone() for key, tensor in fitted.network.state_dict().items()}
    contents = {"safetensors": safetensors.torch.save(weights), "json": json.dumps(facts).encode()}
    for suffix, content in contents.items():
        with fsspec.open(f"{_folder()}/{name}.{suffix}", "wb") as file:
            file.write(content)


def take(name: str, task: Task, labels: Labels) -> Fitted | None:
    files, path = fsspec.url_to_fs(f"{_folder()}/{name}")
    if not files.exists(f"{path}.json"):
        return None
    facts = json.loads(files.cat_file(f"{path}.json"))
    params = TrainParams.model_validate(facts["params"])
    network, tokenizer, inputs = untrained(task, labels, params)
    network.load_state_dict(safetensors.torch.load(files.cat_file(f"{path}.safetensors")))
    return Fitted(network.eval(), tokenizer, inputs, params, facts["loss"], gave_up=False)


def discard(name: str) -> None:
    files, path = fsspec.url_to_fs(f"{_folder()}/{name}")
    for suffix in ("json", "safetensors"):
        with contextlib.suppress(FileNotFoundError):
            files.rm_file(f"{path}.{suffix}")


def _folder() -> str:
    return os.environ.get("HEADSMITH_CHECKPOINTS") or ".headsmith/checkpoints"
