"""What the registry knows about a release, and what the gate hands it."""

from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, TypeAdapter

Status = Literal["production", "pending", "rejected", "retired"]


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = 1
    release: str
    status: Status
    created_at: datetime
    run_id: str
    models: dict[str, str]
    """The id of each task's model."""
    champions: dict[str, str | None]
    """For each model that is new in this release, the one that the gate compared it with."""
    checksum: str | None = None
    """The SHA-256 of its Bento. A candidate that the gate turned down has none."""
    reasons: list[str] = []
    approved_by: str | None = None
    replaced: str | None = None
    """The release that was in production before it."""
    barred: list[str] = []
    """Its models that were rolled back or turned down by a person."""
    pruned: bool = False
    """Its Bento and reports have been deleted."""

    @property
    def tasks(self) -> list[str]:
        return sorted(self.models)


class Verdict(BaseModel):
    """What became of one task in a run."""

    model_config = ConfigDict(frozen=True)

    task: str
    outcome: Literal["passed", "released", "pending", "rejected", "unchanged", "skipped"]
    reasons: list[str] = []
    notes: list[str] = []
    metrics: dict[str, float] = {}
    model: str = ""
    champion: str | None = None
    release: str | None = None

    def write(self, candidate: Path) -> None:
        (candidate / "verdict.json").write_text(self.model_dump_json(indent=2))

    @classmethod
    def read(cls, candidate: Path) -> Self:
        return cls.model_validate_json((candidate / "verdict.json").read_text())


VERDICTS = TypeAdapter(list[Verdict])
