from importlib import resources
from pathlib import Path

import pytest

from headsmith import params, workspace
from headsmith.errors import HeadsmithError
from headsmith.params import Params

TEMPLATES = resources.files("headsmith") / "templates"
CHECKOUT = Path(__file__).parents[1]


def test_the_template_lists_every_param_at_its_default():
    parsed = Params.parse((TEMPLATES / "params.yaml").read_text())
    assert parsed.model_dump(exclude_unset=True) == Params().model_dump()


def test_the_checkout_is_a_workspace_like_any_other():
    assert (CHECKOUT / "dvc.yaml").read_text() == (TEMPLATES / "stages.yaml").read_text()
    assert (CHECKOUT / ".dvc/config").read_text() == workspace.DVC_CONFIG
    assert set(workspace.IGNORED) <= set((CHECKOUT / ".gitignore").read_text().split())
    assert Params.read(CHECKOUT / "params.yaml").format == 1


def test_overrides_are_typed():
    parsed = Params.parse(
        "", ["train.learning_rate=1e-4", "language=no", "split.test_from=2025-03-01"]
    )
    assert (parsed.train.learning_rate, parsed.language) == (0.0001, "no")
    assert str(parsed.split.test_from) == "2025-03-01 00:00:00"


def test_editing_keeps_comments_and_quotes_dates_for_dvc():
    edited = params.edit((TEMPLATES / "params.yaml").read_text(), ["split.test_from=2025-03-01"])
    assert "test_from: '2025-03-01'" in edited
    assert "# a longer gap between two views is not reading" in edited


@pytest.mark.parametrize(
    ("text", "override", "message"),
    [
        ("", "train.epoch=3", "There is no param train.epoch. There are: .*epochs"),
        ("", "tune.trials=-1", "tune.trials: Input should be greater than or equal to 0"),
        ("", "tune.trials", "has no value"),
        ("language: EN", "tune.trials=0", "such as en"),
        ("tune: [", "language=en", "not valid YAML"),
        ("format: 2", "language=en", "Upgrade Headsmith"),
        ("split: {test_from: 2025-03-01}", "language=en", "Put it in quotes"),
    ],
)
def test_a_mistake_names_its_cause(text, override, message):
    with pytest.raises(HeadsmithError, match=message):
        Params.parse(text, [override])
