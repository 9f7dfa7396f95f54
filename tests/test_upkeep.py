"""Backups and pruning, as docs/operations.md describes them."""

import re
import shutil
import subprocess
from pathlib import Path

import newsrooms
from headsmith import fingerprints, load
from headsmith.workspace import Workspace
from newsrooms import headsmith

PAGE = Path(__file__).parents[1] / "docs/operations.md"


def test_a_backup_restores_into_another_folder(released, tmp_path):
    original = newsrooms.copy(released, tmp_path / "newsroom")
    clicks = fingerprints.of_file(original.data / "clicks.parquet")
    headsmith(
        original, "simulate", "--seed=1", "--articles=9", "--clicks=90", "--tests=0", "--promoted=0"
    )
    answer = load(original.root).score("Rents rise")

    [backup] = re.findall(r"^tar .*?[^\\]$", PAGE.read_text(), re.MULTILINE | re.DOTALL)
    subprocess.run(backup, shell=True, cwd=original.root, check=True)
    shutil.rmtree(original.root)
    shutil.unpack_archive(tmp_path / "newsroom.tar", tmp_path / "else where")
    restored = Workspace(tmp_path / "else where")

    assert load(restored.root).score("Rents rise") == answer
    assert restored.key_file.read_text() == released.key_file.read_text()
    headsmith(restored, "undo", "clicks")
    assert fingerprints.of_file(restored.data / "clicks.parquet") == clicks
    rerun = headsmith(restored, "run", "--task=ranking", "--json")
    assert rerun.json["tasks"]["ranking"]["outcome"] == "unchanged"
    assert "trained" not in rerun.stderr


def test_pruning_takes_past_runs_outputs_and_leaves_the_tables_history(released, tmp_path):
    workspace = newsrooms.copy(released, tmp_path / "newsroom")
    tests = fingerprints.of_file(workspace.data / "tests.parquet")
    headsmith(
        workspace, "simulate", "--seed=1", "--articles=1", "--clicks=0", "--tests=9", "--promoted=0"
    )
    model = fingerprints.of_file(workspace.root / "build/ranking/model/encoder.onnx", "md5")
    stored = workspace.root / ".dvc/cache/files/md5" / model[:2] / model[2:]
    headsmith(workspace, "prune")
    assert stored.exists()
    assert not (workspace.private / "studies").exists()

    (workspace.root / "dvc.lock").unlink()  # As if a later run had replaced every stage.
    foreseen = headsmith(workspace, "prune", "--dry-run", "--json").json
    assert foreseen["cache_bytes"] > stored.stat().st_size
    assert headsmith(workspace, "prune", "--json").json == foreseen | {"dry_run": False}
    assert not stored.exists()
    headsmith(workspace, "undo", "tests")
    assert fingerprints.of_file(workspace.data / "tests.parquet") == tests
    assert load(workspace.root).name == "1"
