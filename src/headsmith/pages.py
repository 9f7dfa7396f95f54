"""Reports: HTML pages that need no network."""

from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs


def write(path: Path, template: str, **values: Any) -> None:
    """Every value is escaped. `figure | plot` draws a Plotly figure."""
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("headsmith"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters["plot"] = _plot
    page = pages.get_template(template).render(plotly=Markup(get_plotlyjs()), **values)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")


def _plot(figure: Figure) -> Markup:
    """Plotly reads a few tags in its labels, so users' text must be escaped before it gets here."""
    config = {"displayModeBar": False, "responsive": True}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config))
