"""The manual keeps up with the code. tests/integration/test_packaging.py runs its commands."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from headsmith.cli import app
from headsmith.params import Params

CHECKOUT = Path(__file__).parents[1]
PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]
PACKAGES = ("src", "components", "pipelines", "services")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_command_is_listed():
    listed = (CHECKOUT / "docs/commands.md").read_text()
    names = [name for name, command in get_command(app).commands.items() if not command.hidden]
    assert [name for name in names if f"`{name}" not in listed] == []


def test_every_section_of_the_params_and_every_variable_is_listed():
    source = "".join(f.read_text() for name in PACKAGES for f in (CHECKOUT / name).rglob("*.py"))
    names = {*Params.model_fields, *re.findall(r"HEADSMITH_(?:AWS_|BENTO_|[A-Z_]+)", source)}
    listed = (CHECKOUT / "docs/params.md").read_text()
    assert [name for name in names if f"`{name}" not in listed] == []
