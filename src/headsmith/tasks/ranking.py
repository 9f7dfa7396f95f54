"""Which wording of a story wins? Arms are only ever compared within one test and one image."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from headsmith.data.sql import Connection
from headsmith.params import Params
from headsmith.tasks import splits
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task, query

SIGNIFICANT_Z = 1.96
# A preference has no counts. It stands for a clear result, which is about this strong.
PREFERENCE_Z = 2.5
# Pairs grow with the square of a test's arms.
MAX_ARMS = 50


def label(connection: Connection, params: Params) -> Labels:
    connection.execute(f"CREATE TEMP TABLE arms AS {query('arms')}", {"max_arms": MAX_ARMS})
    arms = connection.sql("FROM arms ORDER BY row").df()
    pairs = connection.execute(query("pairs"), {"preference_z": PREFERENCE_Z}).df()
    z = pairs["z"]
    cases = pd.DataFrame(
        {
            "axis": pd.Series("wins", pairs.index, "str"),
            "row": pairs["row"],
            "rival": pairs["rival"],
            "truth": np.where(z == 0, np.nan, z > 0),
            # The chance that the first is truly better. The surer a result, the more it counts.
            "target": ndtr(z),
            "weight": (z.abs().clip(upper=3) + 0.5) / 2,
            "clear": z.abs() > SIGNIFICANT_Z,
        }
    )
    dropped = {str(why): n for why, n in arms["dropped"].value_counts().sort_index().items()}
    rows = arms[arms["dropped"].isna()].drop(columns=["dropped", "row"]).reset_index(drop=True)
    return splits.by_time(Labels(rows.assign(group=rows["test_id"]), cases, dropped), params.split)


RANKING = Task(
    name="ranking",
    label=label,
    metric="accuracy",
    clear="significant",
    listing=("test_id", "image_id", "headline", "impressions", "clicks", "split"),
    groups="tests",
    question="Which wording of a story wins?",
    answers={"wins": ("second wins", "first wins")},
    limits=(
        "It learns from clicks alone, so it may favour a wording that readers then abandon.",
        "Its scores compare wordings of one story, and mean nothing between stories.",
        "Many tests are too small to have a true winner, so no model can get every pair right.",
    ),
)
