"""Headsmith's own Prometheus metrics. BentoML adds those of HTTP."""

BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Metrics:
    def __init__(self) -> None:
        # It must be imported after BentoML has told it where workers keep their metrics.
        from prometheus_client import Counter, Histogram

        self._answers = Histogram(
            "headsmith_answer_seconds",
            "The time to an answer, with its wait.",
            ["operation", "release"],
            buckets=BUCKETS,
        )
        rows = Counter("headsmith_log_rows", "Rows for the prediction log.", ["outcome"])
        self._rows = {outcome: rows.labels(outcome) for outcome in ("written", "failed", "dropped")}

    def answered(self, operation: str, release: str, seconds: float) -> None:
        self._answers.labels(operation, release).observe(seconds)

    def logged(self, outcome: str, rows: int) -> None:
        self._rows[outcome].inc(rows)
