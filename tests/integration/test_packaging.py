"""Headsmith outside its checkout: from a wheel, from a git URL, and as a Bento without torch."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from driving import free_port, post, running
from headsmith import load
from headsmith.params import Params
from headsmith.registry.store import Registry
from newsrooms import QUICK

CHECKOUT = Path(__file__).parents[2]


def environment(folder, *requirements):
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet"]
    subprocess.run([*pip, *requirements], check=True)
    return folder / "bin"


def installed(source, folder):
    """Borrows this environment's libraries, but not its link to the checkout."""
    scripts = environment(folder, "--no-deps", source)
    [site] = folder.glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return scripts, site


def files(site):
    paths = (path for path in site.glob("headsmith*/**/*") if path.is_file())
    names = {str(path.relative_to(site)) for path in paths}
    return {name for name in names if "__pycache__" not in name and "dist-info" not in name}


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run([*build, CHECKOUT], check=True, capture_output=True)
    return installed(next(folder.glob("*.whl")), folder / "env")


def test_the_demo_runs_from_a_wheel(from_wheel, encoder, tmp_path):
    scripts, site = from_wheel
    where = [scripts / "python", "-c", "import headsmith_services as s; print(s.__file__)"]
    assert subprocess.check_output(where, text=True, cwd=tmp_path).startswith(str(site))

    settings = [f"--set={text}" for text in (f"train.encoder={encoder}", *QUICK, "tune.trials=0")]
    demo = subprocess.check_output(
        [scripts / "headsmith", "demo", "--json", *settings], cwd=tmp_path
    )
    sample = (demo := json.loads(demo))["sample"]
    assert [task["outcome"] for task in demo["tasks"].values()] == ["released"] * 4
    assert demo["key_sentences"]
    assert demo["suggestions"]
    assert sum(row["p_best"] for row in sample) == pytest.approx(1)
    assert all(row["class"] for row in sample)


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="the source is not a git checkout")
def test_a_git_url_installs_what_the_wheel_does(from_wheel, tmp_path):
    scripts, site = installed(f"git+{CHECKOUT.as_uri()}", tmp_path / "env")
    assert files(site) == files(from_wheel[1])
    subprocess.run([scripts / "headsmith", "init", tmp_path / "newsroom"], check=True)


def test_the_bento_serves_with_its_own_requirements_and_no_torch(released, tmp_path):
    registry = Registry(Params(), released.root)
    packed = Path(registry.location_of(registry.production()), "bento.tar")
    requirements = registry.bento(registry.production()) / "env/python/requirements.txt"
    scripts = environment(
        tmp_path / "env", "--no-compile", "-r", requirements, "-c", CHECKOUT / "constraints.txt"
    )
    assert not list(tmp_path.glob("env/lib/*/site-packages/torch"))

    options = {"cwd": tmp_path, "env": os.environ | {"BENTOML_HOME": str(tmp_path / "home")}}
    subprocess.run([scripts / "bentoml", "import", packed], check=True, **options)
    url = f"http://127.0.0.1:{(port := free_port())}"
    serve = [scripts / "bentoml", "serve", "headsmith:1", "--host=127.0.0.1", f"--port={port}"]
    with running(serve, f"{url}/readyz", **options):
        answer = post(f"{url}/score", {"headlines": ["Rents rise"]})
    assert answer["results"] == load(released.root).score("Rents rise")
