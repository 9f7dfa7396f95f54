"""One task's model, as it is stored and served."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import joblib
import numpy as np
import onnxruntime
from pydantic import BaseModel, ConfigDict
from tokenizers import Tokenizer

from headsmith.errors import HeadsmithError
from headsmith.inference.inputs import INPUTS, Columns, Floats, Unit

FORMAT = 1
# The columns that any model reads, and how far a score may be from the stored one.
PROBED = ("headline", "access", "sentence", "word", "position", "start", "opens_paragraph")
PROBE_TOLERANCE = 0.01


class Calibration(BaseModel):
    model_config = ConfigDict(frozen=True)

    slope: float = 1
    intercept: float = 0


class Card(BaseModel):
    """`model.json`: what a predictor must know beside the graph and the tokenizer."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    id: str = ""
    task: str
    axes: dict[str, Calibration]
    """The graph's outputs, in order."""
    unit: Unit
    language: str
    features: tuple[str, ...]
    home_city: tuple[str, ...] = ()

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate(read_versioned(folder / "model.json"))

    def write(self, folder: Path) -> None:
        (folder / "model.json").write_text(self.model_dump_json(indent=2))


def read_versioned(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_text())
    if content["format"] > FORMAT:
        raise HeadsmithError(f"{path} was written by a newer Headsmith.\nUpgrade Headsmith.")
    return content


class Predictor:
    def __init__(self, folder: Path) -> None:
        self.card, self._probe = Card.read(folder), folder / "probe.json"
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        # An idle thread that spins takes its core from whatever is preparing the next batch.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )

    def scores(self, rows: Columns) -> dict[str, Floats]:
        """Each row's calibrated logit, by axis."""
        inputs = INPUTS[self.card.unit](
            rows, self._tokenizer, self.card.features, self.card.home_city
        )
        raw = np.empty((len(inputs.texts), len(self.card.axes)))
        for positions in inputs.batches(np.arange(len(raw))):
            raw[positions] = self._session.run(None, inputs.batch_with_grams(positions))[0]
        return {
            axis: calibration.slope * column + calibration.intercept
            for (axis, calibration), column in zip(self.card.axes.items(), raw.T, strict=True)
        }

    def store_probe(self, rows: Mapping[str, list[Any]]) -> None:
        """Keep these rows with their scores, for `verify` to repeat on another machine."""
        kept = {name: rows[name] for name in PROBED if name in rows}
        scores = {axis: values.tolist() for axis, values in self.scores(kept).items()}
        self._probe.write_text(json.dumps({"rows": kept, "scores": scores}))

    def verify(self) -> None:
        probe = json.loads(self._probe.read_text())
        found = self.scores(probe["rows"])
        gap = np.max([np.abs(found[axis] - stored) for axis, stored in probe["scores"].items()])
        if not gap <= PROBE_TOLERANCE:
            raise HeadsmithError(
                f"The {self.card.task} model's scores differ from its stored ones by {gap:.2g}.\n"
                "Serve it with the library versions that its Bento names, or on another CPU."
            )


def _threads() -> int:
    """Given 0, ONNX Runtime takes all the machine's cores, whatever a container may use."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return int(asked)
    allowed: int = joblib.cpu_count()
    return allowed if allowed != os.cpu_count() else 0
