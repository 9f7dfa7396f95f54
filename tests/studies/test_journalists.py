"""Every answer here is generated. None says anything about people."""

import pandas as pd
import pytest

from headsmith.data.frames import read_frame, write_frame
from headsmith.errors import HeadsmithError
from headsmith.studies.effectiveness import journalists, sampling, survey
from headsmith.studies.effectiveness.questions import FOUR_CLASSES

CLASSES = FOUR_CLASSES.classes
TRUTH = [n % 4 for n in range(20)]


def right_on(positions):
    return [CLASSES[(truth + (n not in positions)) % 4] for n, truth in enumerate(TRUTH)]


def study(folder, first="=Story"):
    """The model is right on the first twelve."""
    drawn = pd.DataFrame({"headline": [f"{first} {n}" for n in range(20)], "answer": TRUTH})
    drawn["predicted"] = [CLASSES.index(name) for name in right_on(range(12))]
    described = {"setting": "", "task": "", "contender": "", "sections": [], "test_accuracy": 0.6}
    spread = sampling.Strata([(drawn, 20)], []).bootstrap(4, seed=0)
    bootstrap = described | spread | {"samples": sampling.SAMPLES, "size": 20}
    survey.Survey.of(drawn, CLASSES, bootstrap, []).write(folder / survey.LATEST)


@pytest.fixture
def blank(tmp_path):
    study(tmp_path)
    survey.export(tmp_path, tmp_path / "keys", tmp_path / "blank.xlsx")
    return read_frame(tmp_path / "blank.xlsx", ["id", "headline"])


@pytest.fixture
def mark(tmp_path):
    def run(*sheets, suffix="csv"):
        files = [tmp_path / f"sheet {n}.{suffix}" for n in range(len(sheets))]
        for sheet, file in zip(sheets, files, strict=True):
            file.write_text(sheet) if isinstance(sheet, str) else write_frame(sheet, file)
        return journalists.run(files, tmp_path / "keys", tmp_path)

    return run


def test_table_4_worked_out_by_hand(blank, mark, tmp_path):
    results = mark(*(blank.assign(answer=right_on(p)) for p in (range(4), [0, 1, 4, 12])))
    assert [results[name]["value"] for name in ("model", "people")] == [0.6, 0.2]
    assert results["against_model"] == {
        "all_right": {"model_right": 0.1, "model_wrong": 0},
        "some_right": {"model_right": 0.15, "model_wrong": 0.05},
        "none_right": {"model_right": 0.35, "model_wrong": 0.35},
    }
    assert results["headlines_by_people_right"] == [14, 4, 2]
    assert (results["unanimous"], results["chance"]) == (0.8, 0.25)
    assert "The model did better" in (tmp_path / "journalists.html").read_text()


def test_a_sheet_as_people_save_it_gives_the_same_result(blank, mark):
    answers = right_on(range(5))
    clean = mark(blank.assign(answer=answers))
    typed = blank.assign(answer=[f" {name.title().replace('_', '-')}" for name in answers])
    rows = typed.rename(columns=str.upper)[::-1].to_csv(index=False, sep=";")
    assert mark("My answers\n\n" + rows.replace("\n", "\n;;;\n", 3)) == clean
    numbered = blank.assign(answer=[CLASSES.index(name) + 1 for name in answers])
    assert mark(numbered, suffix="xlsx")["people"] == clean["people"]
    assert (
        mark(numbered.assign(answer=["１２３４"[n - 1] + "." for n in numbered["answer"]])) == clean
    )


def test_a_skipped_headline_is_left_out_for_everyone(blank, mark):
    full = blank.assign(answer=right_on(range(8)))
    results = mark(full, full.assign(answer=full["answer"].mask(full.index < 4)))
    assert (results["headlines"], results["skipped"]) == (16, {"sheet 1.csv": 4})
    assert (results["model"]["value"], results["people"]["value"]) == (0.5, 0.25)


def test_a_sheet_is_still_marked_after_another_study(blank, mark, tmp_path):
    study(tmp_path, "Later")
    survey.export(tmp_path, tmp_path / "keys", tmp_path / "later.csv")
    earlier = blank.assign(answer=right_on(range(20)))
    assert mark(earlier)["people"]["value"] == 1
    with pytest.raises(HeadsmithError, match="not on the sheet"):
        mark(earlier, read_frame(tmp_path / "later.csv", ["id"]).assign(answer=1))
    with pytest.raises(HeadsmithError, match="may hold answers"):
        survey.export(tmp_path, tmp_path / "keys", tmp_path / "later.csv")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda sheet: sheet.assign(answer=""), "has no answers"),
        (lambda sheet: sheet.assign(answer="good"), "-01, 'good': the answer is not a class"),
        (lambda sheet: sheet.assign(id=sheet["id"][::-1].tolist()), "one column was sorted alone"),
        (lambda sheet: sheet.assign(id=sheet.index), "none of the ids"),
        (lambda sheet: pd.concat([sheet, sheet.assign(answer=2)]), "another row answers it"),
        (lambda sheet: sheet.head(3), "Only 3 headlines"),
    ],
)
def test_a_spoiled_sheet_is_refused_with_the_cause(blank, mark, spoil, message):
    with pytest.raises(HeadsmithError, match=message):
        mark(spoil(blank.assign(answer=1)))
