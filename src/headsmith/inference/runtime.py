"""How ONNX Runtime is set up, and how many cores it may use."""

import os
from functools import cache
from pathlib import Path

import joblib
import onnxruntime


def session(graph: Path | bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    # An idle thread that spins takes its core from whatever is preparing the next batch.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # On an x86 CPU without VNNI, products of signed 8-bit weights would overflow.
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
    """Left to itself, ONNX Runtime takes all the machine's, whatever a container may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (asked.isdigit() and int(asked)) or int(joblib.cpu_count(only_physical_cores=True))
