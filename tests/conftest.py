import os

import pytest
from hypothesis import settings

from headsmith import telemetry, workspace

os.environ.update(telemetry.OFF)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def empty_workspace(tmp_path):
    return workspace.init(tmp_path / "newsroom")
