"""One task's model, held against everything that is newer than its data."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from headsmith.inference.predictor import Predictor
from headsmith.monitoring import faults, reference, windows
from headsmith.monitoring.decay import Gap, Matured
from headsmith.monitoring.drift import Shift, Yardstick
from headsmith.monitoring.findings import Kind, TaskCheck
from headsmith.monitoring.reference import SCORE, Reference
from headsmith.params import Params
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task

MAX_ROWS = 3000
# What is published, what is asked, and the labels each get a share of the false alarms.
FAMILIES = 3


@dataclass(frozen=True)
class Comparison:
    rows: pd.DataFrame
    shifts: list[Shift]


@dataclass
class Examination:
    """Put each question that there is data for, then take the `result`."""

    task: Task
    model: Path
    params: Params
    comparisons: dict[str, Comparison] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)
    _facts: dict[str, Any] = field(default_factory=dict)
    _findings: dict[Kind, str] = field(default_factory=dict)
    _strengths: dict[Kind, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._reference = Reference.read(self.model / "reference")
        self._predictor = Predictor(self.model)
        self._false_alarms = self.params.monitor.false_alarms / FAMILIES
        self.yardstick = Yardstick(self._reference.rows, self.params.monitor.window_days)

    def requests(self, asked: pd.DataFrame) -> None:
        if shifts := self._compare("requests", asked):
            self._note("requests", shifts, "Drafts differ from the model's headlines")

    def feeds(self, feeds: faults.Feeds) -> None:
        for fault in feeds.stalled():
            self.fault(fault)
        for text in feeds.stale():
            self._findings["stale"] = text

    def fault(self, text: str) -> None:
        self._findings["fault"] = f"{self._findings.get('fault', 'Data fault:')} {text}"

    def published(self, labels: Labels) -> None:
        until, monitor = self._reference.until, self.params.monitor
        rows = reference.published(labels)
        new = rows[rows["time"] > until].tail(MAX_ROWS)
        if new.empty:
            return
        self._facts["now"] = now = new["time"].max()
        if (age := (now - until).days) > monitor.max_age_days:
            self._findings["age"] = f"The model's data ended {age} days before the newest."
        for fault in faults.vanished(self._reference.rows, new, monitor):
            self.fault(fault)

        new = new.join(reference.scores(self._predictor, new, labels))
        if shifts := self._compare("published", new):
            inputs = [shift for shift in shifts if not shift.signal.startswith(SCORE)]
            self._note("input", inputs, "What is published has changed")
            outputs = [shift for shift in shifts if shift not in inputs]
            self._note("prediction", outputs, "The model's answers have changed")
            if shifts[0].strength >= 1:
                self._facts["drifted_from"] = self.yardstick.onset(new, shifts[0].signal)

    def matured(self, labels: Labels, predecessor: Path | None) -> None:
        matured = Matured.of(self.task, labels, self.model, self._reference.until, self.params)
        if not matured:
            return
        own = matured.behind_its_test(self._reference, self._false_alarms / 2)
        self._facts["metric"] = round(own.value, 4)
        self._note_gaps("decay", own, matured.behind_the_baseline(self._false_alarms / 2))
        if "decay" in self._findings:
            self._facts["drifted_from"] = matured.onset(self._reference)
        if predecessor:
            self._note_gaps("regression", matured.behind_its_predecessor(predecessor, self.params))

    def count(self, labels: Labels, tried_until: datetime | None) -> None:
        """`tried_until` is where the labels ended at the last retraining."""
        times = labels.rows.iloc[labels.cases["row"]].groupby("group")["time"].min().dropna()
        if len(times := times[times <= windows.horizon(times)]):
            since = pd.Series([self._reference.until, tried_until], dtype="datetime64[us]").max()
            self._facts |= {
                "labelled_until": times.max(),
                "new_labels": (times > since).sum(),
                "drifted_labels": (times >= self._facts.get("drifted_from", pd.NaT)).sum(),
            }

    def result(self) -> TaskCheck:
        return TaskCheck(
            task=self.task.name,
            model=self._predictor.card.id,
            findings=self._findings,
            strengths={kind: round(value, 3) for kind, value in self._strengths.items()},
            **self._facts,
        )

    def _compare(self, source: str, rows: pd.DataFrame) -> list[Shift]:
        monitor = self.params.monitor
        if len(rows) < monitor.min_groups:
            return []
        window = windows.newest(rows, monitor.window_days, monitor.min_groups)
        window = window.sample(min(len(window), MAX_ROWS), random_state=0).sort_index()
        shifts = self.yardstick.compare(window, self._false_alarms)
        self.comparisons[source] = Comparison(window, shifts)
        return shifts

    def _note(self, kind: Kind, shifts: list[Shift], opening: str) -> None:
        self._strengths[kind] = max((shift.strength for shift in shifts), default=0)
        if moved := [f"{s.title} {s.now}, usually {s.usual}" for s in shifts if s.strength >= 1]:
            self._findings[kind] = f"{opening}: {'; '.join(moved[:4])}."

    def _note_gaps(self, kind: Kind, *candidates: Gap | None) -> None:
        if not (gaps := [gap for gap in candidates if gap]):
            return
        self.gaps += gaps
        self._strengths[kind] = max(gap.strength for gap in gaps)
        if clear := [f"{gap.rival}, {gap.rivals_value:.3f}" for gap in gaps if gap.strength >= 1]:
            self._findings[kind] = (
                f"On the newest labels the model's {self.task.metric} is {gaps[0].value:.3f}, "
                f"clearly below {', and '.join(clear)}."
            )
