"""What a check found and decided. The journal stores these."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

Verdict = Literal["stable", "drift", "not_enough_data"]
Kind = Literal["input", "prediction", "decay", "requests", "regression", "age", "fault", "stale"]
Action = Literal["none", "wait", "due", "retraining", "retrained", "failed", "rolled_back"]

DRIFT: tuple[Kind, ...] = ("input", "prediction", "decay", "requests", "regression")
STARTS_TRAINING: tuple[Kind, ...] = ("input", "prediction", "decay", "age")


class TaskCheck(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    task: str
    model: str
    findings: dict[Kind, str] = {}
    strengths: dict[Kind, float] = {}
    """Of each test that had enough data. One or more is a finding."""
    metric: float | None = None
    """The task's metric, on the newest labels."""
    now: datetime | None = None
    """The newest time in the data. All times here are the data's, so history can be replayed."""
    labelled_until: datetime | None = None
    drifted_from: datetime | None = None
    new_labels: int = 0
    """Labelled groups that neither the model nor the last retraining had."""
    drifted_labels: int = 0
    action: Action = "none"
    decision: str = ""

    @property
    def verdict(self) -> Verdict:
        if any(kind in self.findings for kind in DRIFT):
            return "drift"
        return "stable" if self.strengths else "not_enough_data"

    @property
    def reasons(self) -> list[str]:
        return [*self.findings.values(), *filter(None, [self.decision])]


class Check(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str = ""
    at: datetime
    """By the wall clock."""
    by: str
    """Who made it. Two checks by the same never overlap."""
    release: str
    tasks: dict[str, TaskCheck]
    trouble: str | None = None
    """Why the prediction log could not be read."""
    announced: bool = False
    """Whether the webhook has been told of this state."""

    @property
    def verdict(self) -> Verdict:
        verdicts = {check.verdict for check in self.tasks.values()}
        order: tuple[Verdict, ...] = ("drift", "stable", "not_enough_data")
        return min(verdicts, key=order.index)

    @property
    def reasons(self) -> list[str]:
        found = [f"{task}: {why}" for task, check in self.tasks.items() for why in check.reasons]
        return [*found, self.trouble] if self.trouble else found

    @property
    def acted(self) -> list[str]:
        return self.doing("retraining", "retrained", "failed", "rolled_back")

    def doing(self, *actions: Action) -> list[str]:
        return [task for task, check in self.tasks.items() if check.action in actions]

    def with_task(self, task: str, action: Action, decision: str) -> "Check":
        changed = self.tasks[task].model_copy(update={"action": action, "decision": decision})
        return self.model_copy(update={"tasks": self.tasks | {task: changed}, "announced": False})
