"""How ONNX Runtime is set up, and how many cores it may use."""

import os
from functools import cache
from pathlib import Path

import joblib
import onnxruntime


def session(graph: Path | bytes) -> onnxruntime.InferenceSession:
    """It runs on its caller's thread alone. Cores that each take a batch get more done."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if not _has_vnni():
        # Other x86 CPUs overflow on signed 8-bit weights. This avoids them, at some cost in speed.
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # On a CPU, the fused operator takes several times as long as its two parts.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


@cache
def cores() -> int:
    """Within a container's limit, if there is one."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (asked.isdigit() and int(asked)) or int(joblib.cpu_count(only_physical_cores=True))


@cache
def _has_vnni() -> bool:
    facts = Path("/proc/cpuinfo")
    return facts.exists() and "_vnni" in facts.read_text()
