"""What each step's pod gets on a cluster."""

from typing import Any

from kfp import kubernetes

from headsmith.params import KubeflowParams

NAME = "headsmith-pipeline"
WEBHOOK = "headsmith-webhook"
SETTINGS = ("HEADSMITH_AWS_DEFAULT_REGION", "HEADSMITH_AWS_ENDPOINT_URL", "HEADSMITH_REGISTRY")
STORE_KEYS = ("HEADSMITH_AWS_ACCESS_KEY_ID", "HEADSMITH_AWS_SECRET_ACCESS_KEY")

FITS = ("tune", "train")
SECRETS = {
    **dict.fromkeys(("prepare", "label", "train", "gate", "release"), STORE_KEYS),
    "tune": (*STORE_KEYS, "HEADSMITH_STUDIES"),
    "choose": ("HEADSMITH_STUDIES",),
    "monitor": STORE_KEYS,
}
# Another try would find the alias restored, roll the old release out, and hide the failure.
NOT_RETRIED = ("deploy", "monitor")


def place(step: Any, params: KubeflowParams, checkpoints: str) -> None:
    name = step.component_spec.name
    if params.image:
        step.set_container_image(params.image)
    kubernetes.add_pod_label(step, "app.kubernetes.io/name", NAME)
    kubernetes.use_config_map_as_env(step, NAME, {key: key for key in SETTINGS})
    if name in SECRETS:
        kubernetes.use_secret_as_env(step, NAME, {key: key for key in SECRETS[name]})
    if name in ("monitor", "conclude"):
        kubernetes.use_config_map_as_env(step, NAME, {"HEADSMITH_LOG": "HEADSMITH_LOG"})
        kubernetes.use_secret_as_env(step, WEBHOOK, {"url": "HEADSMITH_WEBHOOK"}, optional=True)
    if name not in NOT_RETRIED:
        # By default a container that exits is not retried, nor is anything after its first hour.
        retries = 3 if name in FITS else 1
        step.set_retry(retries, "30s", 2, backoff_max_duration="168h", policy="Always")
    if params.models_volume and name in ("prepare", *FITS):
        kubernetes.mount_pvc(step, params.models_volume, "/models")
    if name in FITS:
        step.set_env_variable("HEADSMITH_CHECKPOINTS", checkpoints)
        _equip(step, params)
    else:
        step.set_cpu_request("500m").set_memory_request("2Gi")


def _equip(step: Any, params: KubeflowParams) -> None:
    step.set_cpu_request(str(params.cpus))
    step.set_memory_request(params.memory).set_memory_limit(params.memory)
    # Otherwise torch starts a thread for each of the node's cores.
    step.set_env_variable("OMP_NUM_THREADS", str(max(1, params.cpus // max(1, params.gpus))))
    if params.gpus:
        step.set_accelerator_type(params.gpu_resource).set_accelerator_limit(params.gpus)
    # DDP passes tensors through /dev/shm, where a container has only 64 MB.
    kubernetes.empty_dir_mount(step, "shm", "/dev/shm", "Memory", params.shared_memory)
    for label, value in params.node_selector.items():
        kubernetes.add_node_selector(step, label, value)
    for toleration in params.tolerations:
        kubernetes.add_toleration(step, **toleration.model_dump())
