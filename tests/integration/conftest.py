"""Real servers on loopback. Each starts when a test first asks for it, and lasts the session."""

import pytest

from headsmith.cluster.rollout import Pin
from headsmith.params import Params
from headsmith.registry.store import BENTO, Registry
from integration.servers import control_plane, registry

LONGEST = ("test_drills.py", "test_retraining.py", "test_packaging.py", "test_pipeline.py")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """These start first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: (item.path.name not in LONGEST, item.location[:2]))


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with registry.seaweedfs(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with registry.postgresql() as server:
        yield server


@pytest.fixture(scope="session")
def mlflow_server(tmp_path_factory, postgres, s3):
    with registry.mlflow(tmp_path_factory.mktemp("mlflow"), postgres, s3) as server:
        yield server


@pytest.fixture(scope="session")
def kube(tmp_path_factory):
    with control_plane.kubernetes(tmp_path_factory.mktemp("kube")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def stored_release(released, s3):
    """The pin of a real release whose Bento is in the object store."""
    store = Registry(Params.read(released.params), released.root)
    entry = store.serving()
    url = s3.upload(f"{store.location_of(entry)}/{BENTO}", f"stored/{BENTO}")
    return Pin(entry.release, url, entry.checksum)
