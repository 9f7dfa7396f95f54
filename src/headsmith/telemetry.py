"""Drafts are confidential, so no library may call home."""

import os

OFF = {
    "BENTOML_DO_NOT_TRACK": "True",
    "DO_NOT_TRACK": "1",
    "DVC_NO_ANALYTICS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
}


def switch_off() -> None:
    """Call before importing any of those libraries. Child processes inherit the setting."""
    for name, value in OFF.items():
        os.environ.setdefault(name, value)
