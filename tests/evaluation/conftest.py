import pandas as pd
import pytest

from headsmith.tasks.labels import Labels


@pytest.fixture
def labels(released):
    return Labels.read(released.root / "build/effectiveness/labels")


@pytest.fixture
def predicted(released):
    return pd.read_parquet(released.root / "reports/effectiveness/details/predictions.parquet")
