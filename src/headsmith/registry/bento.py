"""Packs one model per task, with the code that serves them, as a Bento."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib import metadata, resources
from pathlib import Path

from headsmith import telemetry
from headsmith.inference import archive, release

PACKAGES = ("headsmith", "headsmith_services")
REQUIREMENTS = (
    "fastapi",
    "joblib",
    "numpy",
    "onnxruntime",
    "pydantic",
    "regex",
    "s3fs",
    "sentencex",
    "starlette",
    "tokenizers",
)


def build(name: str, models: Mapping[str, Path], file: Path) -> str:
    """Write the Bento to `file`, and return its checksum."""
    with tempfile.TemporaryDirectory(prefix="headsmith-bento-") as scratch:
        source, home = Path(scratch, "source"), Path(scratch, "home")
        for package in PACKAGES:
            installed = str(resources.files(package))
            shutil.copytree(
                installed, source / package, ignore=shutil.ignore_patterns("__pycache__")
            )
        for task, model in models.items():
            shutil.copytree(model, source / archive.MODELS.name / task)
        release.describe(source / archive.MODELS.name, name, models)
        (source / "bentofile.yaml").write_text(json.dumps(_bentofile()))

        # Building imports the service, so it gets a process and a Bento store of its own.
        built = subprocess.run(
            [sys.executable, "-m", "bentoml", "build", "--version", name],
            cwd=source,
            env=os.environ | {"BENTOML_HOME": str(home), "PYTHONDONTWRITEBYTECODE": "1"},
            capture_output=True,
            text=True,
        )
        if built.returncode:
            raise RuntimeError(f"bentoml build failed:\n{built.stdout}{built.stderr}")
        return archive.pack(home / "bentos/headsmith" / name, file)


def _bentofile() -> dict[str, object]:
    return {
        "name": "headsmith",
        "service": "headsmith_services.service:Headsmith",
        "include": ["*"],
        "envs": [{"name": name, "value": value} for name, value in telemetry.OFF.items() if value],
        "python": {
            "packages": [f"{name}=={metadata.version(name)}" for name in REQUIREMENTS],
            # Locking would need a package index at every release.
            "lock_packages": False,
        },
    }
