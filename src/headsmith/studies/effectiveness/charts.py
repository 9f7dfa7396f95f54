"""The paper's Figure 3."""

from collections.abc import Mapping
from typing import Any

from plotly.graph_objects import Figure

from headsmith.evaluation.charts import BLUE, GREEN, GREY, INK, ORANGE, blank


def bootstrap(drawn: Mapping[str, Any], marks: Mapping[str, float] | None = None) -> Figure:
    """The two histograms, with a line at the test accuracy and at each of `marks`."""
    figure = blank(f"Accuracy on a sample of {drawn['size']} headlines", "Samples")
    shares = [right / drawn["size"] for right in range(drawn["size"] + 1)]
    counts = {name: drawn[name]["samples_by_number_right"] for name in ("guessing", "model")}
    for (name, heights), colour in zip(counts.items(), (GREY, BLUE), strict=True):
        figure.add_bar(
            x=shares, y=heights, name=name.capitalize(), marker_color=colour, opacity=0.55
        )
    top = 1.05 * max(map(max, counts.values()))
    lines = {"Model on all test rows": drawn["test_accuracy"], **(marks or {})}
    for (name, share), colour in zip(lines.items(), (INK, ORANGE, GREEN), strict=False):
        line = {"color": colour, "width": 3}
        figure.add_scatter(x=[share, share], y=[0, top], name=name, mode="lines", line=line)
    return figure.update_layout(barmode="overlay", bargap=0.05, xaxis_tickformat=".0%")
