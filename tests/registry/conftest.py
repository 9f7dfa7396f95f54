import shutil
from functools import partial

import pytest

import candidates
from headsmith.params import Params
from headsmith.registry import bento
from headsmith.registry.store import Registry


@pytest.fixture
def registry(once, tmp_path, monkeypatch):
    monkeypatch.setattr(bento, "build", candidates.pack_without_bentoml)
    # Creating MLflow's schema takes seconds, so it is done once.
    empty = once("registry", lambda root: Registry(Params(), root).experiment("other"))
    shutil.copytree(empty, tmp_path / "workspace")
    return Registry(Params(), tmp_path / "workspace")


@pytest.fixture
def submit(registry, tmp_path):
    return partial(candidates.submit, registry, tmp_path)
