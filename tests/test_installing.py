import os
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from headsmith import fingerprints
from headsmith.data import sql

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
REQUIRED = {canonicalize_name(r.name): r for r in map(Requirement, PROJECT["dependencies"])}
PINS = {
    canonicalize_name(line.split("==")[0]): line.split("==")[1]
    for line in (CHECKOUT / "constraints.txt").read_text().splitlines()
    if "==" in line
}


def python(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **options).strip()


def test_every_dependency_has_a_range_and_a_pin_within_it():
    assert all(PINS[name] in requirement.specifier for name, requirement in REQUIRED.items())
    assert PINS["torch"] == "2.13.0"
    assert "2.14.1" in REQUIRED["torch"].specifier


def test_what_evidently_and_mlflow_need_but_do_not_say_is_declared():
    assert "3.1.0" not in REQUIRED["pandas"].specifier
    assert {"alembic", "sqlalchemy"} <= set(REQUIRED)


def test_the_command_switches_telemetry_off_as_each_library_reads_it():
    code = """
import contextlib, io, sys
from headsmith.cli import main
sys.argv = ["headsmith", "--help"]
with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
    main()
heavy = {"bentoml", "duckdb", "dvc", "mlflow", "numpy", "pandas", "torch"} & set(sys.modules)

from bentoml._internal.utils.analytics.usage_stats import do_not_track
from dvc.analytics import is_enabled
from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY
from mlflow.telemetry.utils import is_telemetry_disabled
print(heavy, do_not_track(), not is_enabled(), HF_HUB_DISABLE_TELEMETRY, is_telemetry_disabled())
"""
    assert python(code, env={"PATH": os.environ["PATH"]}) == "set() True True True True"


def test_duckdb_downloads_no_extension():
    with sql.connect() as connection:
        setting = connection.sql("SELECT current_setting('autoinstall_known_extensions')")
        assert setting.fetchall() == [(False,)]


def test_a_fingerprint_follows_the_source_and_ignores_bytecode(tmp_path):
    (tmp_path / "steps.py").write_text("a = 1")
    before = fingerprints.of_folder(tmp_path)
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__/steps.pyc").write_text("compiled")
    assert fingerprints.of_folder(tmp_path) == before
    (tmp_path / "steps.py").write_text("a = 2")
    assert fingerprints.of_folder(tmp_path) != before
