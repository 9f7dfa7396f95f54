"""Candidates as the gate writes them, with a file in place of a model."""

import json
import shutil
import tempfile
from pathlib import Path

from headsmith.inference import archive
from headsmith.registry import promotion
from headsmith.registry.entry import Verdict


def candidate(parent, task, model, champion=None, outcome="passed"):
    folder = Path(tempfile.mkdtemp(dir=parent))
    (folder / "reports").mkdir()
    (folder / "reports/report.html").write_text(model)
    (folder / "lineage.json").write_text(json.dumps({"model": model, "metrics": {"auc": 0.7}}))
    reasons = ["Too weak."] if outcome == "rejected" else []
    Verdict(task=task, outcome=outcome, model=model, champion=champion, reasons=reasons).write(
        folder
    )
    return folder


def submit(registry, parent, task, model, champion=None, outcome="passed", automatic=True):
    folder = candidate(parent, task, model, champion, outcome)
    return promotion.submit(registry, [folder], automatic)[0]


def pack_without_bentoml(name, models, file):
    """Stands in for `bento.build`, which takes seconds."""
    with tempfile.TemporaryDirectory() as bento:
        for task, model in models.items():
            shutil.copytree(model, Path(bento, archive.MODELS, task))
        Path(bento, "name").write_text(name)
        return archive.pack(Path(bento), file)


def served(registry):
    """The model of each task that production's Bento really holds."""
    folder = registry.models(registry.production())
    return {p.parts[-3]: p.read_text() for p in folder.glob("*/reports/report.html")}
