"""The device and precision that this machine does best."""

import os

import torch

from headsmith.errors import HeadsmithError
from headsmith.params import TrainParams


def resolved(params: TrainParams) -> TrainParams:
    """With this machine's choice in the place of each `auto`."""
    chosen = {"accelerator": accelerator(params), "precision": precision(params)}
    return params.model_copy(update=chosen)


def accelerator(params: TrainParams) -> str:
    present = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}
    name: str = params.accelerator
    if name == "auto":
        name = next((kind for kind, count in present.items() if count), "cpu")
    if params.devices > present.get(name, params.devices):
        raise HeadsmithError(
            f"Training asks for {params.devices} {name} device(s), and there are {present[name]}.\n"
            "Change train.accelerator or train.devices."
        )
    return name


def precision(params: TrainParams) -> str:
    """bfloat16 only where the hardware has it: emulated, it is slower than float32."""
    if params.precision != "auto":
        return params.precision
    match accelerator(params):
        case "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            return "bf16-mixed" if native else "16-mixed"
        case "cpu" if any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16"))):
            return "bf16-mixed"
    return "32-true"


def limit_kernel_caches() -> None:
    """oneDNN keeps a kernel for each shape of batch. Its default of 1,024 takes gigabytes."""
    for name in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")
