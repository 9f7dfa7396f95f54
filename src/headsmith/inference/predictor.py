"""One task's model, as it is stored and served."""

import json
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict
from tokenizers import Tokenizer

from headsmith.errors import HeadsmithError, newer_format
from headsmith.inference import runtime
from headsmith.inference.inputs import INPUTS, Columns, Floats, Inputs, Positions, Unit

FORMAT = 1
ENCODER, HEAD = "encoder.onnx", "head.onnx"
# The columns that any model reads, and how far a score may be from the stored one.
PROBED = ("headline", "access", "sentence", "word", "position", "start", "opens_paragraph")
PROBE_TOLERANCE = 0.01


class Calibration(BaseModel):
    model_config = ConfigDict(frozen=True)

    slope: float = 1
    intercept: float = 0


class Card(BaseModel):
    """`model.json`: what a predictor must know beside the graphs and the tokenizer."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    id: str = ""
    task: str
    axes: dict[str, Calibration]
    """The head's outputs, in order."""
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
        raise newer_format(path)
    return content


class Predictor:
    def __init__(self, folder: Path) -> None:
        self.card, self._probe = Card.read(folder), folder / "probe.json"
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._encoder, self._head = (runtime.session(folder / name) for name in (ENCODER, HEAD))
        self._pool = ThreadPoolExecutor(runtime.cores())

    def scores(self, rows: Columns) -> dict[str, Floats]:
        """Each row's calibrated logit, by axis."""
        inputs = INPUTS[self.card.unit](
            rows, self._tokenizer, self.card.features, self.card.home_city
        )
        raw = np.empty((len(inputs.texts), len(self.card.axes)))
        sections = inputs.sections(np.arange(len(raw)))
        # The cores share out the sections, or else the batches of the only one.
        outer, inner = (self._pool.map, map) if len(sections) > 1 else (map, self._pool.map)
        for positions, scores in outer(partial(self._section, inputs, inner), sections):
            raw[positions] = scores
        return {
            axis: calibration.slope * column + calibration.intercept
            for (axis, calibration), column in zip(self.card.axes.items(), raw.T, strict=True)
        }

    def store_probe(self, rows: Mapping[str, list[Any]], rounding: float) -> None:
        """Keep these rows with their scores, for `verify` to repeat on another machine.

        `rounding` is how far 8-bit integers moved a score. Another CPU may round the other way.
        """
        kept = {name: rows[name] for name in PROBED if name in rows}
        scores = {axis: values.tolist() for axis, values in self.scores(kept).items()}
        tolerance = PROBE_TOLERANCE + 2 * rounding
        self._probe.write_text(json.dumps({"rows": kept, "scores": scores, "tolerance": tolerance}))

    def verify(self) -> None:
        probe = json.loads(self._probe.read_text())
        found = self.scores(probe["rows"])
        gap = np.max([np.abs(found[axis] - stored) for axis, stored in probe["scores"].items()])
        if not gap <= probe["tolerance"]:
            raise HeadsmithError(
                f"The {self.card.task} model's scores differ from its stored ones by {gap:.2g}.\n"
                "Use the library versions that its Bento names, or another CPU."
            )

    def _section(
        self, inputs: Inputs, each: Callable[..., Iterable[Floats]], section: Positions
    ) -> tuple[Positions, Floats]:
        batches = list(inputs.batches(section))
        vectors = each(lambda rows: self._encoder.run(None, inputs.for_encoder(rows))[0], batches)
        order = np.concatenate(batches)
        given = inputs.for_head(order) | {"encoded": np.vstack(list(vectors))}
        return order, self._head.run(None, given)[0]
