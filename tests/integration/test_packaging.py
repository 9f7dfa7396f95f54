"""Headsmith outside its checkout: from a wheel, from a git URL, and as a Bento without torch."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from driving import answers, free_port, post, running
from headsmith import load
from headsmith.params import Params
from headsmith.profiles import E5_SMALL
from headsmith.registry.store import Registry
from headsmith.tasks import TASKS
from integration import exports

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


def commands_of(page):
    """But for the tests, which this is one of, and the service, which would never return."""
    blocks = re.findall(r"^```sh\n(.*?)^```", (CHECKOUT / page).read_text(), re.M | re.S)
    return re.sub(r"(?m)^(make test|headsmith serve).*", "", "".join(blocks))


def test_the_manuals_commands_work_from_a_wheel_with_no_network(from_wheel, encoder, tmp_path):
    scripts, site = from_wheel
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy2(CHECKOUT / name, tmp_path)
    (tmp_path / ".venv").symlink_to(scripts.parent)
    (tmp_path / ".venv/installed").touch()
    exports.write(tmp_path / "exports")

    # The tiny encoder stands in for the default one, as if that had been downloaded.
    downloaded = tmp_path / ".cache/huggingface/hub" / f"models/{E5_SMALL}".replace("/", "--")
    shutil.copytree(encoder, downloaded / "snapshots" / (commit := "0" * 40))
    (downloaded / "refs").mkdir()
    (downloaded / "refs/main").write_text(commit)
    env = {
        "HOME": str(tmp_path),
        "OMP_NUM_THREADS": "1",
        "OUTSIDE_ATTEMPTS": str(attempts := tmp_path / "attempts"),
        "PATH": os.defpath,
        "PYTHONPATH": str(Path(__file__).with_name("offline")),
    }
    options = {"env": env, "text": True}

    script = commands_of("README.md") + commands_of("docs/data.md")
    script += "python -c 'import headsmith; print(headsmith.__file__)'"
    said = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, **options)
    assert str(site) in said
    assert load(tmp_path / "headsmith-demo").tasks == sorted(TASKS)
    assert load(tmp_path / "newsroom").tasks == ["effectiveness", "ranking"]

    url = f"http://127.0.0.1:{(port := free_port())}"
    serve = [scripts / "headsmith", "serve", f"--port={port}"]
    with running(serve, f"{url}/readyz", cwd=tmp_path / "headsmith-demo", **options):
        assert answers(url)
        assert post(f"{url}/score", {"headlines": ["Rents rise"]})["results"][0]["class"]
    assert not attempts.exists(), attempts.read_text()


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
