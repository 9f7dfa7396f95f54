"""The images that scripts/build-images has built, running the commands that their pods run."""

import json
import os
from contextlib import contextmanager, suppress

import psutil
import pytest
import yaml

from driving import answers, free_port, headsmith, post
from headsmith.data import remote
from headsmith.tasks.labels import Labels
from headsmith_components import training
from integration.servers.programs import K8S, find, run, started
from integration.servers.registry import mlflow_container

SERVICE, PIPELINE, MLFLOW = (
    os.environ.get(f"HEADSMITH_{name}_IMAGE") for name in ("SERVICE", "PIPELINE", "MLFLOW")
)

pytestmark = pytest.mark.skipif(
    not (SERVICE and PIPELINE and MLFLOW), reason="scripts/build-images builds the images"
)


@contextmanager
def container(image):
    """Yields a function that makes the command line to run something in it, on our network."""
    buildah = find("buildah")
    name = run([buildah, "from", "--pull-never", image]).strip()

    def inside(command, *options, env=()):
        variables = [f"--env={key}={value}" for key, value in dict(env).items()]
        return [buildah, "run", "--network=host", *options, *variables, name, "--", *command]

    try:
        yield inside
    finally:
        run([buildah, "rm", name])


@contextmanager
def serving(command, ready, folder):
    """With chroot isolation, a container's workers would outlive it."""
    with started(command, lambda: answers(ready), folder) as server:
        try:
            yield
        finally:
            for process in psutil.Process(server.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@pytest.fixture
def volume(tmp_path):
    """Open to any user, as an emptyDir is."""
    folder = tmp_path / "volume"
    folder.mkdir()
    folder.chmod(0o777)
    return folder


@pytest.mark.parametrize("image", [SERVICE, PIPELINE, MLFLOW])
def test_image_runs_as_a_plain_user_with_a_home_and_keeps_no_build_settings(image):
    with container(image) as inside:
        check = "touch ~/file && test ! -s /etc/pip.conf && id -u"
        assert run(inside(["sh", "-c", check])) == "10001\n"


def test_serving_image_fetches_a_release_and_answers_without_torch(
    s3, stored_release, volume, tmp_path
):
    deployment = yaml.safe_load((K8S / "base/service/deployment.yaml").read_text())
    pod, pin, port = deployment["spec"]["template"]["spec"], stored_release, free_port()
    [fetch], [service] = pod["initContainers"], pod["containers"]
    env = {"HEADSMITH_BENTO_URL": pin.url, "HEADSMITH_BENTO_CHECKSUM": pin.checksum}
    url, mount = f"http://127.0.0.1:{port}", f"--volume={volume}:/release"

    with container(SERVICE) as inside:
        assert "torch" not in run(inside(["pip", "list"]))
        folder = f"--workingdir={fetch['workingDir']}"
        run(inside(fetch["command"], mount, folder, env=s3.read_only_env | env))
        serve = inside([*service["command"], "--host=127.0.0.1", f"--port={port}"], f"{mount}:ro")
        with serving(serve, f"{url}/readyz", tmp_path):
            answer = post(f"{url}/score", {"headlines": ["Council closes the old bridge"]})

    assert answer["release"] == pin.release
    assert 0 < answer["results"][0]["p_clicks"] < 1


def test_pipeline_image_labels_data_from_the_remote(s3, empty_workspace, volume, monkeypatch):
    for name, value in s3.env.items():
        monkeypatch.setenv(name, value)
    root = empty_workspace.root
    headsmith(root, "simulate", "--articles=300", "--clicks=10000", "--tests=200")
    empty_workspace.dvc("remote", "add", "--default", "storage", f"s3://{s3.data_bucket}/images")
    data = remote.push(root, params="").model_dump_json()

    labels = {"type": {"schemaTitle": "system.Dataset"}, "uri": "/out/labels"}
    request = {
        "inputs": {"parameterValues": {"task": "ranking", "params": "", "code": "", "data": data}},
        "outputs": {"artifacts": {"labels": {"artifacts": [labels]}}, "outputFile": "/out/done"},
    }
    step = training.label.component_spec.implementation.container
    arguments = ["--executor_input", json.dumps(request), "--function_to_execute", "label"]
    env = {f"HEADSMITH_{name}": value for name, value in s3.env.items()}
    with container(PIPELINE) as inside:
        run(inside([*step.command, *arguments], f"--volume={volume}:/out", env=env))
        run(inside(["python3", "-c", "import headsmith.training.fit, psycopg"]))
        run(inside(["headsmith", "init", "newsroom"]))

    assert set(Labels.read(volume / "labels").rows["split"]) == {"train", "validation", "test"}


def test_registry_image_serves_from_postgresql(postgres, s3, tmp_path):
    port, database = free_port(), postgres.url("image")
    command, env = mlflow_container(port, database, s3)
    url = f"http://127.0.0.1:{port}"
    with container(MLFLOW) as inside, serving(inside(command, env=env), f"{url}/health", tmp_path):
        assert post(f"{url}/api/2.0/mlflow/experiments/create", {"name": "image"})
