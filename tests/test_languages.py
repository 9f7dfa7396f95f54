"""Workspaces that aren't in English, from import to score."""

import itertools
from unicodedata import normalize

import pandas as pd
import pytest

from headsmith import steps
from headsmith.inference import release
from headsmith.params import Params
from headsmith.tasks.labels import Labels

# The parts of a headline, whose last decides its clicks; the gap between them; and an article
# that takes a slow reader one minute: 125 Finnish words, or 245 Japanese characters.
NEWSROOMS = {
    "fi": (
        ["Oulun", "Jyväskylän", "Hämeenlinnan", "Äänekosken", "Töölön", "Närpiön"],
        ["päiväkoti", "kirjasto", "jäähalli", "työmaa", "lähijuna", "terveysasema", "sähköyhtiö"],
        ["tänään", "kesällä", "syksyllä", "yöllä", "ensi viikolla"],
        ["yllättää kävijät", "jatkaa ennallaan"],
        " ",
        "hyvää " * 125,
    ),
    "ja": (
        ["東京の", "大阪の", "札幌の", "福岡の", "京都の", "仙台の"],
        ["図書館が", "病院が", "地下鉄が", "学校が", "空港が", "市場が", "美術館が"],
        ["きょう", "この夏", "来週", "今夜", "年末に"],
        ["突然の閉鎖へ", "通常どおり営業"],
        "",
        "これは記事です" * 35,
    ),
}


@pytest.mark.parametrize("language", NEWSROOMS)
def test_from_import_to_score(language, desk, encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *parts, gap, body = NEWSROOMS[language]
    headlines = [gap.join(words) for words in itertools.product(*parts)]
    frame = pd.DataFrame({"article_id": range(len(headlines)), "headline": headlines, "body": body})
    desk.add("articles", frame.to_csv(index=False))
    clicks = [(900, 100)[n % 2] + n * 37 % 101 for n in frame.index]
    desk.add("totals", frame.assign(clicks=clicks, mean_read_seconds=30).to_csv(index=False))

    features = ["train.headline_features=true", f"train.home_city={parts[0][1][:-1]}"]
    quick = [f"train.encoder={encoder}", "tune.trials=0", "train.precision=32-true"]
    params = Params.parse("", [f"language={language}", *features, *quick])
    steps.label("effectiveness", params, desk.workspace.data, tmp_path / "labels")
    labels = Labels.read(tmp_path / "labels")
    assert set(labels.rows["headline"]) == set(headlines)
    assert set(labels.rows["read_percentage"]) == {50}

    steps.build("effectiveness", params, labels, tmp_path).rename(tmp_path / "effectiveness")
    steps.evaluate("effectiveness", tmp_path / "labels", tmp_path / "effectiveness", tmp_path / "r")
    assert "420 of 420 articles have a reading time." in (tmp_path / "r/report.html").read_text()
    release.describe(tmp_path, "1", ["effectiveness"])
    served = release.Release(tmp_path)
    popular, dull, decomposed = served.score([*headlines[-2:], normalize("NFD", headlines[-2])])
    assert popular["headline"] == headlines[-2]
    assert popular["p_clicks"] > 0.7 > 0.3 > dull["p_clicks"]
    assert decomposed["p_clicks"] == pytest.approx(popular["p_clicks"])

    card = served.predictor("effectiveness").card
    assert {"paid", "colons", "home_city"} <= set(card.features)
    assert card.home_city == params.train.home_city
