"""After each accident production still answers, nothing is lost, and a rerun finishes the job."""

import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest

import accidents
import newsrooms
from accidents import command, in_turn
from driving import served
from headsmith import fingerprints, load
from headsmith.data import remote
from headsmith.data.simulator import Newsroom
from headsmith.data.simulator.filling import fill
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.store import BENTO, Registry
from headsmith.workspace import Workspace
from integration.servers.programs import eventually, traffic

RUN = ("run", "--task=ranking", "--set=tune.trials=2", "--json")
DRAFT = {"body": "The council met on Monday. It approved the new bridge."}
# In each step, and between the registry's writes.
MOMENTS = (
    "headsmith.steps.prepare",
    "headsmith.tasks.labels.Labels.write",
    "headsmith.evaluation.calibration.loss_when_calibrated",
    "headsmith.training.shelf.keep",
    "headsmith.training.export.quicken",
    "headsmith.evaluation.page.write",
    "headsmith.monitoring.drift.Yardstick.draw",
    "headsmith.steps._gather",
    "headsmith.registry.store.Registry.reserve",
    "headsmith.registry.store.Registry.upload",
    "headsmith.registry.store.Registry.save",
    "headsmith.registry.store.Registry.point_at",
)


@pytest.fixture(scope="module")
def before_ranking(once, writing):
    """Release 1 is in production, and there are tests to train a ranking model on."""

    def build(root):
        tests = Newsroom(seed=1, articles=1, clicks=0, tests=500, promoted=0)
        fill(newsrooms.copy(writing, root), tests)

    return Workspace(once("before_ranking", build))


@pytest.fixture
def workspace(released, tmp_path):
    return newsrooms.copy(released, tmp_path / "newsroom")


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", disk]).returncode:
        pytest.skip("mounting a small disk takes root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.fixture
def nowhere():
    """The URL of a port that is ours, and refuses every connection."""
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{silent.getsockname()[1]}"


def rot(file):
    """As a failing disk would: the size and the mode stay."""
    mode, content = file.stat().st_mode, bytearray(file.read_bytes())
    content[len(content) // 2] ^= 0xFF
    file.unlink()
    file.write_bytes(content)
    file.chmod(mode)


def outcome(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["tasks"]["ranking"]["outcome"]


def refusal(done):
    assert done.returncode == 1, done.stdout
    return done.stderr


@contextmanager
def unharmed(workspace):
    """Under traffic, the service goes from release 1 to one more, and all that is stored stays."""
    tables, first = fingerprints.of_folder(workspace.data), load(workspace.root).suggest(**DRAFT)
    with served(workspace.root) as url, traffic(f"{url}/key-sentences", DRAFT) as answers:
        yield
        live = load(workspace.root)
        eventually(lambda: answers[-1] == live.name)
    assert [release for release, _ in itertools.groupby(answers)] == ["1", live.name]
    assert live.tasks == ["compression", "key_sentences", "ranking"]
    assert fingerprints.of_folder(workspace.data) == tables
    shutil.rmtree(workspace.private / "releases")
    assert load(workspace.root, "1").suggest(**DRAFT) == first
    assert len(Registry(Params(), workspace.root).entries()) == 2


def test_a_run_is_killed_at_every_step_and_then_two_start_at_once(before_ranking, tmp_path):
    workspace = newsrooms.copy(before_ranking, tmp_path / "newsroom")
    with unharmed(workspace):
        for done in in_turn(MOMENTS, workspace, *RUN):
            assert done.returncode == -signal.SIGKILL
            assert load(workspace.root).name == "1"
        with ThreadPoolExecutor() as terminals:
            both = list(terminals.map(lambda _: command(workspace, *RUN), range(2)))
        assert sorted(map(outcome, both)) == ["released", "unchanged"]
        assert any("Waiting for another headsmith command" in done.stderr for done in both)


def test_the_disk_fills_at_every_step(before_ranking, small_disk):
    workspace = newsrooms.copy(before_ranking, small_disk / "newsroom")
    full = {"accident": partial(accidents.fill, small_disk), "TMPDIR": str(small_disk)}
    with unharmed(workspace):
        for done in in_turn(MOMENTS, workspace, *RUN, **full):
            assert "The disk is full" in refusal(done)
            assert load(workspace.root).name == "1"
            (small_disk / "ballast").unlink()
        pruned = command(workspace, "prune", before=["headsmith.caches.scratch"], **full)
        assert pruned.returncode == 0, pruned.stderr
        (small_disk / "ballast").unlink()
        assert outcome(command(workspace, *RUN)) == "released"


def test_a_kill_while_the_registry_is_first_made_leaves_none(workspace):
    shutil.rmtree(workspace.root / "registry")
    killed = command(workspace, *RUN, before=["alembic.op.add_column"])
    assert killed.returncode == -signal.SIGKILL
    assert outcome(command(workspace, *RUN)) == "released"


def test_a_damaged_model_is_never_served(workspace):
    def damage_unpacked():
        rot(next(workspace.private.glob("releases/*/src/release/ranking/encoder.onnx")))

    right = load(workspace.root).rank("Rents rise")[0]["score"]
    damage_unpacked()
    assert load(workspace.root).rank("Rents rise")[0]["score"] == right

    rot(next(workspace.root.glob(f"registry/**/{BENTO}")))
    assert load(workspace.root).rank("Rents rise")[0]["score"] == right
    damage_unpacked()
    assert "Bento is damaged" in refusal(command(workspace, "rank", "Rents rise"))
    assert "release every task anew" in refusal(command(workspace, *RUN))
    assert outcome(command(workspace, *RUN, "--task=effectiveness")) == "released"
    assert load(workspace.root).rank("Rents rise")[0]["score"] == right


def test_damage_to_dvcs_files_is_mended_or_named(workspace):
    def stored(file):
        name = fingerprints.of_file(workspace.root / file, "md5")
        return workspace.root / ".dvc/cache/files/md5" / name[:2] / name[2:]

    rot(stored("build/ranking/model/encoder.onnx"))
    shutil.rmtree(workspace.root / "build")
    for name in ("dvc.lock", ".dvc/tmp/rwlock"):
        (workspace.root / name).write_text("{cut sho")
    rerun = command(workspace, *RUN)
    assert outcome(rerun) == "unchanged"
    assert "was damaged" in rerun.stderr

    pointer = (workspace.data / "tests.parquet.dvc").read_text()
    rot(workspace.data / "tests.parquet")
    assert "dvc pull --force data/tests.parquet" in refusal(command(workspace, *RUN))
    assert (workspace.data / "tests.parquet.dvc").read_text() == pointer
    newsrooms.headsmith(workspace, "pull", "--force", "data/tests.parquet", program="dvc")
    assert outcome(command(workspace, *RUN)) == "unchanged"


def test_the_object_store_goes_away_and_comes_back_with_a_damaged_table(
    workspace, s3, nowhere, monkeypatch
):
    for name, value in s3.env.items():
        monkeypatch.setenv(name, value)
    url = f"s3://{s3.data_bucket}/drill"
    newsrooms.headsmith(workspace, "remote", "add", "-d", "storage", url, program="dvc")
    away = {"AWS_ENDPOINT_URL": nowhere, "AWS_MAX_ATTEMPTS": "1"}
    assert "Could not connect" in refusal(command(workspace, "push", **away))
    assert command(workspace, "push").returncode == 0

    name = fingerprints.of_file(workspace.data / "tests.parquet", "md5")
    key = f"drill/files/md5/{name[:2]}/{name[2:]}"
    s3.client().put_object(Bucket=s3.data_bucket, Key=key, Body=b"rotten")
    version = remote.pushed(workspace.root).only(["tests"])
    with pytest.raises(HeadsmithError, match="put it back with: headsmith push"), version.fetched():
        pass
    assert "was damaged" in command(workspace, "push").stderr
    with version.fetched() as folder:
        assert fingerprints.of_file(folder / "tests.parquet", "md5") == name


def test_a_registry_server_or_its_store_goes_away(workspace, mlflow_server, s3, nowhere):
    mlflow_server.reset()
    there = s3.env | {"HEADSMITH_REGISTRY": mlflow_server.url}
    quick = {"AWS_MAX_ATTEMPTS": "1", "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}
    for name in ("HEADSMITH_REGISTRY", "AWS_ENDPOINT_URL"):
        away = there | quick | {name: nowhere.replace("//", "//ada:secret@")}
        said = refusal(command(workspace, *RUN, **away))
        assert "it and its object store are reachable" in said
        assert "secret" not in said
    assert outcome(command(workspace, *RUN, **there)) == "released"
    assert command(workspace, "prune", "--keep=0", **there).returncode == 0
    assert command(workspace, "rank", "Rents rise", **there).returncode == 0


def test_the_service_outlasts_its_params_its_registry_and_the_model_hub(workspace, nowhere):
    with served(workspace.root) as url, traffic(f"{url}/rank", {"headlines": ["A"]}) as answers:
        for name, cause in (
            ("params.yaml", "params.yaml is not valid YAML"),
            ("registry/mlflow.db", "restore the folder from a backup"),
        ):
            whole = (file := workspace.root / name).read_bytes()
            file.write_bytes(b"\x00\xff{" + whole[3:])
            assert cause in refusal(command(workspace, *RUN))
            asked = len(answers)
            eventually(lambda asked=asked: len(answers) > asked + 15)
            file.write_bytes(whole)

        hub = {"HF_ENDPOINT": nowhere, "HF_HUB_OFFLINE": "0"}
        new = ("run", "--task=ranking", "--set=train.encoder=newsroom/unfetched")
        said = newsrooms.headsmith(workspace, *new, fails=True, env=os.environ | hub).stderr
        assert "Check the connection to the model hub" in said
        assert outcome(command(workspace, *RUN)) == "unchanged"
    assert set(answers) == {"1"}
