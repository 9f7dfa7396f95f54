"""The blind sheet that journalists fill in, and the key that it is marked against."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict

from headsmith import fingerprints
from headsmith.data.files.sheets import fold, shorten
from headsmith.data.frames import read_frame, write_frame
from headsmith.errors import HeadsmithError
from headsmith.inference.predictor import FORMAT, read_versioned
from headsmith.tasks.labels import wording

LATEST = "sample.json"
ID = re.compile(r"(h[0-9a-f]{6})-\d+")
MEANINGS = {
    "non_effective": "few clicks, short reading",
    "appealing": "many clicks, short reading",
    "engaging": "few clicks, long reading",
    "effective": "many clicks, long reading",
    "few_clicks": "fewer than most stories",
    "many_clicks": "more than most stories",
}


class Item(BaseModel):
    model_config = ConfigDict(frozen=True)

    headline: str
    truth: str
    model: str


class Survey(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    name: str
    classes: tuple[str, ...]
    items: dict[str, Item]
    """By the id on the sheet, which begins with the survey's name."""
    bootstrap: dict[str, Any]
    notes: list[str]

    @classmethod
    def of(
        cls,
        drawn: pd.DataFrame,
        classes: Sequence[str],
        bootstrap: dict[str, Any],
        notes: list[str],
    ) -> Self:
        columns = drawn["headline"], drawn["answer"], drawn["predicted"].astype(int)
        items = [
            Item(headline=headline, truth=classes[truth], model=classes[model])
            for headline, truth, model in zip(*columns, strict=True)
        ]
        # The letter keeps a spreadsheet from taking an id for a number or a date.
        name = "h" + fingerprints.of_text(repr(items), repr(bootstrap))[:6]
        by_id = {f"{name}-{number:02}": item for number, item in enumerate(items, 1)}
        return cls(name=name, classes=tuple(classes), items=by_id, bootstrap=bootstrap, notes=notes)

    @classmethod
    def read(cls, file: Path) -> Self:
        return cls.model_validate(read_versioned(file))

    def write(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(self.model_dump_json(indent=2, ensure_ascii=True))


def export(study: Path, keys: Path, sheet: Path) -> Survey:
    """Write the last study's sheet, and keep its key where the next study can't replace it."""
    if not (study / LATEST).exists():
        raise HeadsmithError(
            "The sheet is drawn from the study's test headlines, and there is no study yet.\n"
            "Run: headsmith study effectiveness"
        )
    if sheet.exists():
        raise HeadsmithError(f"{sheet} exists, and may hold answers.\nName another file.")
    survey = Survey.read(study / LATEST)
    choices = [f"{n} = {name}: {MEANINGS[name]}" for n, name in enumerate(survey.classes, 1)]
    blank = {
        "id": list(survey.items),
        "headline": [item.headline for item in survey.items.values()],
        "answer": "",
    }
    write_frame(pd.DataFrame(blank).assign(choices=pd.Series(choices)).fillna(""), sheet)
    survey.write(keys / f"{survey.name}.json")
    return survey


def read_sheets(sheets: Sequence[Path], keys: Path) -> tuple[Survey, pd.DataFrame]:
    """The sheets' survey, and a column of answers per sheet, by id. A skipped headline is null."""
    if len({sheet.resolve() for sheet in sheets}) < len(sheets):
        raise HeadsmithError("A sheet is named twice.\nName each person's sheet once.")
    filled = {sheet: _filled_rows(sheet) for sheet in sheets}
    survey = _key(sheets[0], filled[sheets[0]]["id"].tolist(), keys)
    distinct = len({sheet.name for sheet in sheets}) == len(sheets)
    answers = {
        sheet.name if distinct else str(sheet): _answers(sheet, rows, survey)
        for sheet, rows in filled.items()
    }
    return survey, pd.DataFrame(answers, list(survey.items))


def _filled_rows(sheet: Path) -> pd.DataFrame:
    columns = ["id", "headline", "answer"]
    rows = read_frame(sheet, ["id", "answer"], ["headline"]).reindex(columns=columns)
    rows = pd.DataFrame({name: rows[name].astype("str").fillna("").str.strip() for name in columns})
    # Pasting two parts of a sheet together repeats its header.
    rows = rows[(rows["answer"] != "") & (rows["id"].str.lower() != "id")]
    if rows.empty:
        raise HeadsmithError(f"{sheet} has no answers.\nFill in its answer column, and save it.")
    return rows.assign(id=rows["id"].str.lower())


def _key(sheet: Path, ids: Sequence[str], keys: Path) -> Survey:
    name = next((found[1] for found in map(ID.fullmatch, ids) if found), None)
    if name is None:
        raise HeadsmithError(
            f"{sheet} has none of the ids that it was exported with.\nPut its id column back."
        )
    if not (key := keys / f"{name}.json").exists():
        raise HeadsmithError(
            f"{sheet} is marked against {key}, which is missing.\n"
            "Run this in the workspace that exported the sheet."
        )
    return Survey.read(key)


def _answers(sheet: Path, rows: pd.DataFrame, survey: Survey) -> dict[str, str]:
    spellings = {
        fold(spelling): name
        for n, name in enumerate(survey.classes, 1)
        for spelling in (name, f"{n}", f"{n}.0", f"{n}={name}", f"{n}={name}:{MEANINGS[name]}")
    }
    owners = {wording(item.headline): id_ for id_, item in survey.items.items()}
    answers: dict[str, str] = {}
    for id_, headline, given in rows.itertuples(index=False):
        answer = spellings.get(fold(wording(given)).removesuffix("."))
        if fault := _fault(id_, owners.get(wording(headline), id_), answer, answers, survey):
            raise HeadsmithError(f"{sheet}, {shorten(id_) or 'no id'}, {shorten(given)!r}: {fault}")
        answers[id_] = str(answer)
    return answers


def _fault(
    id_: str, owner: str, answer: str | None, earlier: Mapping[str, str], survey: Survey
) -> str | None:
    if id_ not in survey.items:
        return (
            f"this row is not on the sheet {survey.name}.\n"
            "Restore its id or remove it, and compare only copies of one sheet."
        )
    if owner != id_:
        return (
            f"the headline is that of {owner}, as if one column was sorted alone.\n"
            "Put each id back beside its headline."
        )
    if answer is None:
        return (
            "the answer is not a class.\n"
            f"Write one of {', '.join(survey.classes)}, or its number, or leave it empty."
        )
    if earlier.get(id_, answer) != answer:
        return f"another row answers it with {earlier[id_]}.\nKeep one, and one person to a sheet."
    return None
