"""What to do about what a check found."""

from datetime import timedelta

from headsmith.monitoring.findings import STARTS_TRAINING, Action, TaskCheck
from headsmith.params import MonitorParams


def wants_rollback(check: TaskCheck, last_rollback: TaskCheck | None) -> bool:
    # If it was rolled back and is serving again, a person has overruled that.
    overruled = last_rollback is not None and last_rollback.model == check.model
    return "regression" in check.findings and "fault" not in check.findings and not overruled


def decide(
    check: TaskCheck, last_retraining: TaskCheck | None, params: MonitorParams
) -> tuple[Action, str]:
    """Whether to retrain, and why not."""
    if not any(kind in check.findings for kind in STARTS_TRAINING):
        if check.verdict == "not_enough_data" and "fault" not in check.findings:
            return "none", (
                f"A check needs {params.min_groups} distinct requests, or as many dated articles "
                "or tests that are newer than the model's data."
            )
        return "none", "Drafts alone never start training." * ("requests" in check.findings)
    if "fault" in check.findings:
        return "wait", "Nothing is trained until the data is mended."
    if last_retraining and last_retraining.now and check.now:
        rested = last_retraining.now + timedelta(days=params.cool_down_days)
        if check.now < rested:
            return "wait", f"It was retrained lately, and rests until the data reaches {rested:%F}."
    if check.new_labels < params.new_labels:
        return (
            "wait",
            f"Retraining waits for {params.new_labels} new labels, and has {check.new_labels}.",
        )
    if check.drifted_from and check.drifted_labels < params.new_labels:
        return "wait", (
            f"Retraining waits for {params.new_labels} labels from after the drift began, on "
            f"{check.drifted_from:%F}, and has {check.drifted_labels}."
        )
    return "due", "Retraining is due."
