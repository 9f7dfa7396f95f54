"""The manifests, rollouts and the lease on a real control plane, as the pipeline's account."""

import itertools
import json
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from headsmith.cluster import lease, rollout
from headsmith.cluster.api import Unavailable
from headsmith.cluster.rollout import Pin, RolloutFailed, pinned, roll_out
from headsmith.errors import HeadsmithError
from headsmith.params import ClusterParams
from integration.servers import kubelet
from integration.servers.control_plane import DEVELOPMENT
from integration.servers.programs import K8S, PATH, ROOT, eventually, run

PARAMS = ClusterParams(namespace="headsmith", rollout_minutes=1)
IMPATIENT = ClusterParams(namespace="headsmith", rollout_minutes=0.02)
STRICT_DRY_RUN = ("--dry-run=server", "--warnings-as-errors")
ONE, TWO = (Pin(n, f"s3://headsmith-releases/{n}/bento.tar", n * 64) for n in "12")


@pytest.fixture(autouse=True)
def as_the_pipeline(kube, monkeypatch):
    kube.reset(progress_seconds=600)
    monkeypatch.setenv("KUBECONFIG", str(kube.pipeline_kubeconfig))
    monkeypatch.setattr(lease, "POLL_SECONDS", 0.05)


def get(kube, *names):
    return json.loads(kube.kubectl("get", *names, "--output=json"))


def patch(kube, name, spec):
    kube.kubectl("patch", name, "--patch", json.dumps({"spec": spec}))


def pin_by_hand(kube, pin):
    annotations = {f"headsmith/{name}": value for name, value in vars(pin).items()}
    patch(kube, "deployment/headsmith", {"template": {"metadata": {"annotations": annotations}}})


def edited(copy, folder, edits):
    """That folder in a copy of k8s/, with these edits made to its kustomization."""
    file = shutil.copytree(K8S, copy, dirs_exist_ok=True) / folder / "kustomization.yaml"
    for old, new in edits.items():
        file.write_text(file.read_text().replace(old, new))
    return file.parent


def releases_of_pods(kube):
    pods = get(kube, "pods", "--selector", kubelet.SERVICE)["items"]
    return [pod["metadata"].get("annotations", {}).get("headsmith/release") for pod in pods]


def test_rollout_returns_once_every_pod_has_the_release(kube):
    assert pinned(PARAMS) is None
    patch(kube, "deployment/headsmith", {"replicas": 3})
    with kube.kubelet():
        roll_out(PARAMS, ONE)
        roll_out(PARAMS, TWO)
    assert pinned(PARAMS) == TWO
    assert releases_of_pods(kube) == ["2", "2", "2"]


def test_rollout_outlasts_a_gap_in_the_api_servers_answers(kube, monkeypatch):
    read, calls = rollout._read, itertools.count()

    def patchy(*arguments):
        if next(calls) in (1, 2):
            raise Unavailable("The API server is restarting.")
        return read(*arguments)

    monkeypatch.setattr(rollout, "_read", patchy)
    with kube.kubelet():
        roll_out(PARAMS, ONE)
    assert set(releases_of_pods(kube)) == {"1"}


def test_rolling_out_the_same_release_again_changes_nothing(kube):
    with kube.kubelet():
        roll_out(PARAMS, ONE)
    before = get(kube, "deployment/headsmith")["metadata"]["generation"]
    roll_out(PARAMS, ONE)
    assert get(kube, "deployment/headsmith")["metadata"]["generation"] == before


def test_stalled_rollout_ends_early_and_restores_the_earlier_release(kube):
    with kube.kubelet(healthy=lambda release: release == "1"):
        roll_out(PARAMS, ONE)
        patch(kube, "deployment/headsmith", {"progressDeadlineSeconds": 2})
        began = time.monotonic()
        with pytest.raises(RolloutFailed, match=kubelet.LAST_WORDS) as failure:
            roll_out(PARAMS, TWO)
    assert time.monotonic() - began < 30
    assert failure.value.restored == pinned(PARAMS) == ONE
    eventually(lambda: releases_of_pods(kube) == ["1"])


def test_failed_first_rollout_leaves_no_pin():
    with pytest.raises(RolloutFailed, match="pinned to no release") as failure:
        roll_out(IMPATIENT, ONE)
    assert failure.value.restored is None
    assert pinned(PARAMS) is None


def test_interrupted_rollout_falls_back_to_the_release_that_still_serves(kube):
    with kube.kubelet():
        roll_out(PARAMS, ONE)
    pin_by_hand(kube, TWO)
    with pytest.raises(RolloutFailed) as failure:
        roll_out(IMPATIENT, TWO)
    assert failure.value.restored == pinned(PARAMS) == ONE


def test_earlier_stall_does_not_fail_a_rollout_whose_cause_has_been_mended(kube):
    pin_by_hand(kube, ONE)
    patch(kube, "deployment/headsmith", {"progressDeadlineSeconds": 1})
    eventually(lambda: "ProgressDeadlineExceeded" in str(get(kube, "deployment/headsmith")))
    mended_at = time.monotonic() + 1
    with kube.kubelet(healthy=lambda release: time.monotonic() > mended_at):
        roll_out(PARAMS, ONE)
    assert releases_of_pods(kube) == ["1"]


def test_rollout_that_is_overtaken_does_not_claim_success(kube):
    with ThreadPoolExecutor(1) as pool:
        rolling = pool.submit(roll_out, PARAMS, ONE)
        eventually(lambda: pinned(PARAMS) == ONE)
        pin_by_hand(kube, TWO)
        with pytest.raises(HeadsmithError, match="Something else changed the Deployment"):
            rolling.result()
    assert pinned(PARAMS) == TWO


def test_paused_deployment_is_left_alone(kube):
    kube.kubectl("rollout", "pause", "deployment/headsmith")
    with pytest.raises(HeadsmithError, match="rollout resume"):
        roll_out(PARAMS, ONE)
    assert pinned(PARAMS) is None


@pytest.mark.parametrize("side", ["--server-side=false", "--server-side --force-conflicts"])
def test_applying_the_overlay_again_keeps_the_pin_the_replicas_and_the_lease(kube, side):
    with kube.kubelet():
        roll_out(PARAMS, ONE)
    patch(kube, "deployment/headsmith", {"replicas": 2})
    with lease.held(PARAMS) as check:
        kube.kubectl("apply", *side.split(), "--kustomize", DEVELOPMENT)
        check()
    assert pinned(PARAMS) == ONE
    assert get(kube, "deployment/headsmith")["spec"]["replicas"] == 2


def test_holders_of_the_lease_take_turns():
    events, together = [], threading.Barrier(4)

    def promote(number):
        together.wait()
        with lease.held(PARAMS) as check:
            events.append(number)
            time.sleep(0.1)
            check()
            events.append(number)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(promote, range(4)))
    assert events[::2] == events[1::2]
    assert sorted(events[::2]) == [0, 1, 2, 3]


def test_live_holder_keeps_the_lease_beyond_its_term(monkeypatch):
    monkeypatch.setattr(lease, "DURATION_SECONDS", 2)

    def wait_for_it():
        with lease.held(PARAMS):
            pass

    with ThreadPoolExecutor(1) as pool, lease.held(PARAMS) as check:
        waiter = pool.submit(wait_for_it)
        time.sleep(3)
        check()
        assert not waiter.done()
    waiter.result()


def test_dead_holder_is_replaced_after_one_term_whatever_its_clock_said(kube):
    future = "2999-01-01T00:00:00.000000Z"
    dead = {"holderIdentity": "dead", "leaseDurationSeconds": 1, "renewTime": future}
    patch(kube, "lease/headsmith", dead)
    began = time.monotonic()
    with lease.held(PARAMS):
        assert time.monotonic() - began > 1


def test_lost_lease_fails_the_check_and_stays_with_its_new_holder(kube):
    with lease.held(PARAMS) as check:
        patch(kube, "lease/headsmith", {"holderIdentity": "another"})
        with pytest.raises(HeadsmithError, match="took it over"):
            check()
    assert get(kube, "lease/headsmith")["spec"]["holderIdentity"] == "another"


def test_lease_is_released_when_its_work_fails(kube):
    with pytest.raises(ZeroDivisionError), lease.held(PARAMS):
        raise ZeroDivisionError
    assert "holderIdentity" not in get(kube, "lease/headsmith")["spec"]


def test_refusals_name_their_remedy(kube, monkeypatch):
    elsewhere = ClusterParams(namespace="default")
    with pytest.raises(HeadsmithError, match=r"is forbidden.*\n.*headsmith-deployer"):
        pinned(elsewhere)
    monkeypatch.setenv("KUBECONFIG", str(kube.admin_kubeconfig))
    with pytest.raises(HeadsmithError, match=r"not found\nApply an overlay"):
        pinned(elsewhere)


@pytest.mark.parametrize(
    "edits",
    [None, {}, {"# - ": "- ", "components/registry": "components/own-registry"}],
    ids=["development", "production", "production with an ingress and its own registry"],
)
def test_overlay_is_accepted_without_a_warning(kube, tmp_path, edits):
    overlay = DEVELOPMENT if edits is None else edited(tmp_path, "overlays/production", edits)
    kube.kubectl("apply", "--kustomize", overlay, *STRICT_DRY_RUN)


def test_pod_that_is_not_restricted_would_be_noticed(kube):
    with pytest.raises(RuntimeError, match='would violate PodSecurity "restricted'):
        kube.kubectl("create", "deployment", "lax", "--image=lax", *STRICT_DRY_RUN)


def test_one_line_moves_the_pipeline_to_a_profile(kube, tmp_path):
    edited(tmp_path, "base/pipeline", {"namespace: kubeflow": "namespace: desk"})
    rendered = kube.kubectl("kustomize", tmp_path / "overlays/production")
    assert not [line for line in rendered.splitlines() if line.endswith(" kubeflow")]


def test_secrets_are_made_once_and_only_kubeflows_own_is_the_pipelines_to_read(kube):
    def create():
        env = {"PATH": PATH, "KUBECONFIG": kube.admin_kubeconfig, "HOME": kube.folder}
        run([ROOT / "scripts/create-secrets"], env=env)
        found = get(kube, "secrets", "--all-namespaces")["items"]
        return {(s["metadata"]["namespace"], s["metadata"]["name"]): s["data"] for s in found}

    made = create()
    kube.kubectl("delete", "secret", "headsmith-service")
    assert create() == made
    keys = made["headsmith", "seaweedfs"]
    assert made["headsmith", "headsmith-service"]["AWS_SECRET_ACCESS_KEY"] == keys["READER_KEY"]
    assert made["headsmith", "headsmith-logger"]["AWS_SECRET_ACCESS_KEY"] == keys["LOGGER_KEY"]
    assert keys["WRITER_KEY"] in made["kubeflow", "headsmith-pipeline"].values()

    for namespace, name in made:
        with pytest.raises(RuntimeError, match="Forbidden"):
            kube.kubectl("get", "secret", name, "--namespace", namespace, as_pipeline=True)
    own = "auth can-i get secret/mlpipeline-minio-artifact --namespace=kubeflow"
    assert kube.kubectl(*own.split(), as_pipeline=True) == "yes\n"


def test_pipeline_cannot_change_what_the_pods_run(kube):
    with pytest.raises(RuntimeError, match="but not the pods themselves"):
        kube.kubectl("set", "image", "deployment/headsmith", "service=other:1", as_pipeline=True)
