import os
import shutil
from pathlib import Path

# Tests run two at a time, and none may reach a model hub.
os.environ.update(OMP_NUM_THREADS="1", HF_HUB_OFFLINE="1")

import pytest
from filelock import FileLock
from hypothesis import settings

import newsrooms
from desks import Desk, Unversioned
from headsmith import telemetry, workspace
from headsmith.inference.release import describe
from headsmith.params import Params
from headsmith.registry.store import Registry
from headsmith.tasks.labels import Labels

os.environ.update(telemetry.OFF)
for name in [name for name in os.environ if name.startswith("HEADSMITH_") and "IMAGE" not in name]:
    del os.environ[name]
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Workers start on different halves, so that one needn't wait while the other trains this."""
    items.sort(key=lambda item: "released" not in item.fixturenames)


@pytest.fixture
def empty_workspace(tmp_path):
    return workspace.init(tmp_path / "newsroom")


@pytest.fixture(scope="session")
def new_desk(tmp_path_factory):
    return lambda: Desk(Unversioned(tmp_path_factory.mktemp("desk")))


@pytest.fixture
def desk(new_desk):
    return new_desk()


@pytest.fixture
def versioned_desk(empty_workspace):
    return Desk(empty_workspace)


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Makes a folder once for all of pytest's workers, and for runs that share $FIXTURES."""
    base = tmp_path_factory.getbasetemp()
    shared = Path(os.environ.get("FIXTURES") or (base if worker_id == "master" else base.parent))

    def make(name, build):
        folder, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                build(folder)
                done.touch()
        return folder

    return make


@pytest.fixture(scope="session")
def encoder(once):
    return once("encoder", newsrooms.build_encoder)


@pytest.fixture(scope="session")
def simulated(once, encoder):
    """A workspace with a simulated newsroom and quick params. Copy it before changing it."""
    return workspace.Workspace(once("simulated", lambda root: newsrooms.build(root, encoder)))


@pytest.fixture(scope="session")
def released(once, simulated):
    """The same, after a run on DVC has released the headline tasks. Copy it to change it."""
    return workspace.Workspace(once("released", lambda root: newsrooms.release(simulated, root)))


@pytest.fixture(scope="session")
def writing(once, encoder):
    """A workspace that has released the other two tasks. Copy it before changing it."""
    return workspace.Workspace(
        once("writing", lambda root: newsrooms.release_writers(root, encoder))
    )


@pytest.fixture(scope="session")
def all_models(released, writing, tmp_path_factory):
    """The folder of a release, number 9, that has all four tasks."""
    folder = tmp_path_factory.mktemp("models")
    for source in (released, writing):
        store = Registry(Params(), source.root)
        for task in store.serving().tasks:
            (folder / task).symlink_to(store.models(store.serving()) / task)
    describe(folder, "9", [model.name for model in folder.iterdir()])
    return folder


@pytest.fixture(scope="session")
def quick(simulated):
    return Params.read(simulated.params)


@pytest.fixture(scope="session")
def ranking_labels(once, simulated, quick):
    from headsmith import steps

    return Labels.read(
        once("labels", lambda out: steps.label("ranking", quick, simulated.data, out))
    )
