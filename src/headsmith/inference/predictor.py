"""One task's model, as it is stored and served."""

import json
import os
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime
from pydantic import BaseModel, ConfigDict
from tokenizers import Tokenizer

from headsmith.errors import HeadsmithError
from headsmith.inference.inputs import INPUTS, Columns, Floats, Unit

FORMAT = 1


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
        self.card = Card.read(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Left to itself it starts a thread for each of the node's cores, whatever a pod may use.
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdigit() else 0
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
