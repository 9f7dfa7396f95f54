import builtins
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import newsrooms
from headsmith.data import remote
from headsmith.data.versions import DataVersion
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.store import Registry
from headsmith_pipelines import engines


def test_kfp_gives_the_labels_and_the_decision_that_dvc_does(
    simulated, released, encoder, tmp_path, monkeypatch, capfd
):
    # kfp.local would rewrite "python3" in the paths, and split the interpreter's at its space.
    awkward = tmp_path / "python3 things"
    workspace = newsrooms.copy(simulated, awkward / "newsroom")
    (awkward / "env").symlink_to(sys.prefix)
    python = awkward / "env" / Path(sys.executable).relative_to(sys.prefix)
    monkeypatch.setattr("multiprocessing.spawn._python_exe", bytes(python))
    folder = shutil.copytree(encoder, awkward / "encoder")
    params = Params.read(workspace.params, [f"train.encoder={folder}"])
    printer = builtins.print

    [verdict] = engines.run(workspace, params, ["ranking"], "kfp-local")
    assert builtins.print is printer
    assert verdict.outcome == "released"
    assert verdict.model == Registry(params, released.root).production().models["ranking"]
    [labels] = workspace.root.glob(".headsmith/kfp/runs/*/label/labels")
    for name in ("rows.parquet", "cases.parquet"):
        on_dvc = pd.read_parquet(released.root / "build/ranking/labels" / name)
        pd.testing.assert_frame_equal(pd.read_parquet(labels / name), on_dvc)
    assert "ranking: trained" in capfd.readouterr().err

    [again] = engines.run(workspace, params, ["ranking"], "kfp-local")
    assert again.outcome == "unchanged"
    assert capfd.readouterr() == ("", "")

    newsrooms.headsmith(
        workspace, "simulate", "--seed=1", "--articles=1", "--clicks=0", "--tests=9", "--promoted=0"
    )
    wrong = params.model_copy(update={"language": "fi"})
    with pytest.raises(HeadsmithError, match="The pipeline stopped"):
        engines.run(workspace, wrong, ["ranking"], "kfp-local")
    said = capfd.readouterr().err
    assert "the headlines look like en" in said
    assert "Traceback" not in said


def test_a_corrupted_object_is_never_handed_to_a_step(simulated, tmp_path):
    workspace = newsrooms.copy(simulated, tmp_path / "newsroom")
    version = DataVersion.in_cache(workspace.root).only(["tests"])
    with version.fetched() as folder:
        assert [file.name for file in folder.glob("*.parquet")] == ["tests.parquet"]

    for stored in workspace.root.glob(".dvc/cache/files/md5/*/*"):
        stored.unlink()
        stored.write_bytes(b"rotten")
    with pytest.raises(HeadsmithError, match="DVC"), version.fetched():
        pass


def test_a_newer_data_version_is_refused():
    with pytest.raises(HeadsmithError, match="written by a newer Headsmith"):
        remote.resolve('{"format": 2, "remote": {}, "pointers": {}}')
