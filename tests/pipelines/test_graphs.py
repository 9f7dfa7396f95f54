import re
from importlib import resources

import pytest
import yaml

from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.tasks import TASKS
from headsmith_pipelines import monitoring, on_kubeflow

CLUSTER = [
    "kubeflow.gpus=2",
    "kubeflow.image=example.test/pipeline:7",
    "kubeflow.memory=24Gi",
    "kubeflow.node_selector={pool: gpu}",
    "kubeflow.tolerations=[{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]",
    "kubeflow.models_volume=encoders",
    "tune.workers=3",
    "registry=http://ada:hunter2@localhost:5000",
    "cluster.namespace=headsmith",
]


# KFP reads the whole call stack for each setting of each pod, which under pytest is slow.
FEW = ["key_sentences"]


def compiled(folder, overrides=(), tasks=FEW):
    on_kubeflow.compile_to(folder / "p.yaml", Params.parse("", overrides), tasks, "s3://data/dvc")
    return list(yaml.safe_load_all((folder / "p.yaml").read_text()))


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("spec"), CLUSTER)


@pytest.fixture(scope="module")
def steps(spec):
    """Each step's kind, with its task, its container and its Kubernetes settings."""
    pipeline, platform = spec
    pods = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    found = []
    for task in pipeline["root"]["dag"]["tasks"].values():
        executor = pipeline["components"][task["componentRef"]["name"]]["executorLabel"]
        container = pipeline["deploymentSpec"]["executors"][executor]["container"]
        found.append((task["taskInfo"]["name"].split("@")[0], task, container, pods[executor]))
    return found


def test_dvc_and_kfp_have_the_same_graph_up_to_the_reports(tmp_path):
    file = yaml.safe_load((resources.files("headsmith") / "templates/stages.yaml").read_text())
    assert file["vars"] == [{"tasks": list(TASKS)}]
    stages = {name: stage["do"] for name, stage in file["stages"].items()}
    on_dvc = {
        f"{name}@{task}": {
            f"{other}@{task}"
            for other in stages
            for out in stages[other]["outs"]
            if any(dep.startswith(out) for dep in stage.get("deps", ()))
        }
        for name, stage in stages.items()
        for task in TASKS
    }

    tasks = compiled(tmp_path, tasks=TASKS)[0]["root"]["dag"]["tasks"]
    on_kfp = {
        task["taskInfo"]["name"]: {
            tasks[d]["taskInfo"]["name"] for d in task.get("dependentTasks", ())
        }
        for task in tasks.values()
    }
    assert {name: on_kfp[name] for name in on_dvc} == on_dvc
    assert set(on_kfp) - set(on_dvc) == {*(f"gate@{task}" for task in TASKS), "release"}


def test_only_tune_and_train_ask_for_gpus(steps):
    for kind, _, container, pod in steps:
        assert container["image"] == "example.test/pipeline:7"
        if kind not in ("tune", "train"):
            assert "accelerator" not in container["resources"]
            assert not {"nodeSelector", "tolerations", "emptyDirMounts"} & set(pod)
            continue
        accelerator = container["resources"]["accelerator"]
        assert (accelerator["resourceType"], accelerator["resourceCount"]) == (
            "nvidia.com/gpu",
            "2",
        )
        assert container["resources"]["resourceMemoryLimit"] == "24Gi"
        assert pod["nodeSelector"]["labels"] == {"pool": "gpu"}
        assert pod["tolerations"][0]["key"] == "nvidia.com/gpu"
        assert pod["emptyDirMounts"][0]["mountPath"] == "/dev/shm"
        assert pod["pvcMount"][0]["mountPath"] == "/models"
    assert [kind for kind, *_ in steps].count("tune") == 3


def test_gpu_pods_train_on_all_their_gpus_or_fail(spec):
    inputs = spec[0]["root"]["inputDefinitions"]["parameters"]
    train = Params.parse(inputs["params"]["defaultValue"]).train
    assert (train.accelerator, train.devices) == ("cuda", 2)
    assert "hunter2" not in str(spec)
    assert all(parameter["description"] for parameter in inputs.values())


def test_a_step_gets_only_the_secrets_that_it_needs(steps):
    given = {
        kind: {key["envVar"] for secret in pod.get("secretAsEnv", ()) for key in secret["keyToEnv"]}
        for kind, _, _, pod in steps
    }
    assert given["choose"] == {"HEADSMITH_STUDIES"}
    assert given["label"] == {"HEADSMITH_AWS_ACCESS_KEY_ID", "HEADSMITH_AWS_SECRET_ACCESS_KEY"}
    assert given["evaluate"] == given["drift"] == given["deploy"] == set()


def test_what_reads_the_world_is_never_cached_and_the_rest_is_keyed_on_the_code(steps):
    uncached = {kind for kind, task, *_ in steps if not task["cachingOptions"].get("enableCache")}
    assert uncached == {"prepare", "gate", "release", "deploy"}
    for kind, task, *_ in steps:
        assert kind in {*uncached, "choose"} or "code" in task["inputs"]["parameters"]
        if kind == "deploy":
            assert "retryPolicy" not in task
        else:
            assert task["retryPolicy"]["backoffMaxDuration"] == "604800s"
            assert "ALWAYS" in task["retryPolicy"]["policy"].upper()


def test_params_travel_as_text_and_nothing_is_installed_at_start(spec, steps):
    for component in spec[0]["components"].values():
        for parameter in component["inputDefinitions"].get("parameters", {}).values():
            assert parameter["parameterType"] in ("STRING", "NUMBER_INTEGER")
    assert not any(re.search("pip install", " ".join(step[2]["command"])) for step in steps)


def test_a_remote_that_pods_cannot_reach_is_refused(tmp_path):
    with pytest.raises(HeadsmithError, match="Pods can't reach"):
        on_kubeflow.compile_to(tmp_path / "p.yaml", Params(), TASKS, "/mnt/dvc")


def test_an_encoder_folder_on_this_machine_is_refused(tmp_path):
    with pytest.raises(HeadsmithError, match="Pods can't read the encoder"):
        compiled(tmp_path, [f"train.encoder={tmp_path}"])


def test_the_monitor_trains_each_task_only_when_it_is_due(tmp_path):
    file = tmp_path / "p.yaml"
    on_kubeflow.compile_to(file, Params.parse("", CLUSTER), FEW, "s3://data/dvc", monitoring.build)
    pipeline, platform = yaml.safe_load_all(file.read_text())
    assert pipeline["root"]["inputDefinitions"]["parameters"]["params"]["defaultValue"] == ""
    branches = pipeline["root"]["dag"]["tasks"]
    assert not branches.pop("monitor")["cachingOptions"]
    conditions = [branch for branch in branches.values() if "triggerPolicy" in branch]
    for task, branch in zip(FEW, conditions, strict=True):
        assert branch["triggerPolicy"]["condition"].endswith("-Output'] != ''")
        inner = pipeline["components"][branch["componentRef"]["name"]]["dag"]["tasks"].values()
        uncached = {step["taskInfo"]["name"] for step in inner if not step["cachingOptions"]}
        ends = ("prepare", "gate", "release", "deploy", "conclude")
        assert uncached == {f"{name}@{task}" for name in ends}

    pods = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    assert pods["exec-train"]["nodeSelector"]["labels"] == {"pool": "gpu"}
    webhook = pods["exec-monitor"]["secretAsEnv"][-1]
    assert (webhook["secretName"], webhook["optional"]) == ("headsmith-webhook", True)
