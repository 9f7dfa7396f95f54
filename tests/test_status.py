import json
import subprocess
import sys

from headsmith import status
from headsmith.params import Params

HEAVY = "bentoml dvc evidently kfp mlflow pandas sklearn torch transformers"
ARTICLES = "article_id,headline,published_at\n" + "".join(
    f"{n},Story {n},2025-01-{n % 28 + 1:02}\n" for n in range(60)
)


def totals(ids):
    return "article_id,clicks\n" + "".join(f"{id},5\n" for id in ids)


def test_each_step_of_setting_up_names_the_next(desk):
    def after(*given):
        if given:
            desk.add(*given)
        found = status.of(desk.workspace, Params())
        return found.tasks["effectiveness"].reason, found.next

    assert after() == ("it needs articles, and clicks or totals", "headsmith import articles FILE")
    assert after("articles", ARTICLES) == (
        "it needs clicks or totals",
        "headsmith import clicks FILE",
    )
    assert after("totals", totals("xy")) == (
        "almost no totals match an article",
        "headsmith undo totals",
    )
    assert after("totals", totals(range(9))) == (
        "it has 9 articles with traffic, and needs at least 60",
        "headsmith import totals FILE",
    )
    assert after("totals", totals(range(60))) == (
        "it has 60 articles with traffic",
        "headsmith run",
    )


def test_the_command_loads_no_heavy_library(desk):
    desk.add("articles", ARTICLES)
    desk.add("totals", totals([1, 2, 3, "x"]))
    for name in ("params.yaml", "dvc.yaml"):
        desk.write("", name)
    code = f"""
import sys
from headsmith.cli import app
app(["status", "--json"], standalone_mode=False)
sys.exit(", ".join(set("{HEAVY}".split()) & set(sys.modules)) or 0)
"""
    shown = json.loads(
        subprocess.check_output([sys.executable, "-c", code], cwd=desk.workspace.root)
    )
    articles, counted = shown["tables"].values()
    assert (articles["rows"], articles["last"]) == (60, "2025-01-28 00:00:00")
    assert (counted["match"]["share"], counted["match"]["misses"]) == (0.75, ["x"])
    assert shown["production"] is None


def test_a_workspace_whose_release_is_current_is_ready_to_serve(released, quick):
    found = status.of(released, quick)
    assert (found.production.tasks, found.next) == (["effectiveness", "ranking"], "headsmith serve")
