import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headsmith.data.simulator import Newsroom, desk
from headsmith.monitoring import windows
from headsmith.monitoring.drift import Yardstick

MARKUP = "</script><img src=x onerror=alert(1)>"


def articles(**settings):
    rows = pd.DataFrame(desk.articles(Newsroom(**settings)))
    return rows[["headline", "section", "access"]].assign(
        time=rows["published_at"].dt.tz_localize(None)
    )


@pytest.fixture(scope="module")
def rows():
    """A year, of which the first 1,500 rows are the model's own period."""
    return articles(articles=2500, days=365)


@pytest.fixture(scope="module")
def yardstick(rows):
    return Yardstick(rows.head(1500), 7)


def moved(yardstick, window):
    return [shift for shift in yardstick.compare(window, 0.01) if shift.strength >= 1]


def test_unchanged_windows_of_any_size_stay_quiet(rows, yardstick):
    sizes = np.geomspace(50, 1000, 20).astype(int)
    assert (
        sum(bool(moved(yardstick, rows.tail(1000).sample(n, random_state=n))) for n in sizes) <= 1
    )


def test_a_change_is_named_and_dated(rows, yardstick):
    new = rows.tail(1000).copy()
    new.loc[2300:, "section"] = "sport"
    [shift] = moved(yardstick, new.tail(150))
    assert (shift.title, shift.now) == ("section sport", "100%")
    assert abs(yardstick.onset(new, "section") - new["time"][2300]) < pd.Timedelta(days=2)


def test_what_always_varied_from_week_to_week_may_go_on_varying(rows, yardstick):
    def in_fashion(window, share):
        asks = np.random.default_rng(0).random(len(window)) < share
        return window.assign(headline=window["headline"].where(~asks, window["headline"] + "!"))

    usual, new = rows.head(1500), in_fashion(rows.tail(500), 0.4)
    steady, swinging = (
        in_fashion(usual, 0.2),
        in_fashion(usual, np.tile([0.02, 0.4], 15).repeat(50)),
    )
    assert "has an exclamation mark" in [s.signal for s in moved(Yardstick(steady, 7), new)]
    assert moved(Yardstick(swinging, 7), new) == []


def test_a_constant_signal_gives_a_finite_result(rows):
    usual, new = rows.head(300).assign(access="free"), rows.tail(100)
    yardstick = Yardstick(usual, 7)
    assert "access" not in [s.signal for s in yardstick.compare(new.assign(access="free"), 0.01)]
    assert moved(yardstick, new.assign(access=["paid"] + ["free"] * 99)) == []
    [shift] = moved(yardstick, new.assign(access="paid"))
    assert shift.signal == "access"
    assert np.isfinite(shift.strength)


def test_evidentlys_page_agrees_with_the_verdict_and_holds_no_text(rows, tmp_path):
    rows = rows.assign(headline=rows["headline"] + " embargoed")
    rows.loc[::10, "section"] = rows.loc[2400:, "section"] = MARKUP
    yardstick, new = Yardstick(rows.head(500), 7), rows.tail(100)
    shifts = yardstick.compare(new, 0.01)
    drawn = yardstick.draw(new, shifts, tmp_path / "drift.html").dict()["metrics"]
    assert [(m["value"], m["config"]["threshold"]) for m in drawn] == [
        pytest.approx((shift.distance, shift.limit)) for shift in shifts
    ]
    page = (tmp_path / "drift.html").read_text()
    assert page.count("Data drift detected") == sum(shift.strength >= 1 for shift in shifts) == 1
    assert "embargoed" not in page
    assert "<img src=x" not in page


@given(st.integers(0, 200), st.integers(20, 200), st.floats(0.1, 5), st.sampled_from([-1, 1]))
def test_the_onset_of_a_clean_step_is_the_step(before, after, size, sign):
    deviations = np.repeat([0, sign * size], [before, after])
    assert windows.onset(range(before + after), deviations) == before


def test_the_window_reaches_back_until_it_has_enough():
    rows = pd.DataFrame({"time": pd.date_range("2025-01-01", periods=30)})
    assert [len(windows.newest(rows, 7, least)) for least in (3, 12, 99)] == [7, 12, 30]


def test_a_mistyped_year_does_not_move_the_horizon():
    times = pd.Series(
        [*pd.date_range("2025-01-01", periods=50), pd.Timestamp("2052-05-01"), pd.NaT]
    )
    assert windows.horizon(times) == times[49]
