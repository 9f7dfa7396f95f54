from datetime import datetime

import pytest

from headsmith.errors import HeadsmithError


def read(desk, table, column, cells, **options):
    given = {"articles": ("headline", "A"), "totals": ("clicks", "1")}[table]
    rows = "".join(f'a{i:02},{given[1]},"{cell}"\n' for i, cell in enumerate(cells))
    desk.add(table, f"article_id,{given[0]},{column}\n{rows}", **options)
    return desk.column(f"SELECT {column} FROM {table}")


@pytest.mark.parametrize(
    "cells",
    [
        ["2025-01-14 15:30", "2025-01-14T17:30:00+02:00", "2025-01-14 10:30:00 -0500"],
        ["14.1.2025 15.30", "14/01/25 15:30:00", "14 January 2025, 3:30 pm", "2025/1/14 15:30"],
        ["1/14/2025 3:30 PM", "Jan 14th, 2025 at 15:30", "Tue, 14 Jan 2025 15:30:00 GMT"],
        ["1736868600", "1736868600.0", "1736868600000", "1736868600000000", "1736868600000000000"],
        ["20250114153000", "20250114T153000"],
    ],
)
def test_spellings_of_one_time(desk, cells):
    times = read(desk, "articles", "published_at", cells)
    assert times == [datetime(2025, 1, 14, 15, 30)] * len(cells)


def test_one_clear_date_settles_the_order_of_its_column(desk):
    times = read(desk, "articles", "published_at", ["01/02/2025", "01/13/2025"])
    assert times == [datetime(2025, 1, 2), datetime(2025, 1, 13)]


def test_a_date_that_reads_two_ways_needs_the_option(desk):
    cells = ["01/01/2025", "01/02/2025"]
    with pytest.raises(HeadsmithError, match=r'(?s)line 3: published_at "01/02/2025".*--dates'):
        read(desk, "articles", "published_at", cells)
    times = read(desk, "articles", "published_at", cells, dates="day-first")
    assert times[1] == datetime(2025, 2, 1)


def test_the_time_zone_applies_only_to_times_that_name_none(desk):
    cells = ["2025-01-14 12:00", "2025-07-14 12:00", "2025-07-14T12:00:00Z", "1736856000"]
    times = read(desk, "articles", "published_at", cells, timezone="Europe/Helsinki")
    assert [time.hour for time in times] == [10, 9, 12, 12]


def test_an_abbreviation_is_not_a_time_zone(desk):
    with pytest.raises(HeadsmithError, match="BST is not a time zone"):
        read(desk, "articles", "published_at", ["2025-01-14"], timezone="BST")


def test_an_end_without_a_time_of_day_includes_that_day(desk):
    cells = ["2025-01-31", "Fri 31.01.25", "2025-02-01 00:00", "1.2.2025 0.00"]
    assert read(desk, "totals", "period_end", cells) == [datetime(2025, 2, 1)] * 4


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("impressions", ["1,000", "1.2E+01", "1,234,567", "N/A"], [1000, 12, 1234567, None]),
        ("impressions", ["1.000", "2.345", "6\u00a0789"], [1000, 2345, 6789]),
        ("mean_read_seconds", ["12,5", "1.234"], [12.5, 1234]),
        ("mean_read_seconds", ["1,234.5", "1.234"], [1234.5, 1.234]),
        ("mean_read_seconds", ["00:01:11", "3"], [71, 3]),
    ],
)
def test_spellings_of_numbers(desk, column, cells, expected):
    assert read(desk, "totals", column, cells) == expected


@pytest.mark.parametrize(
    ("table", "column", "cells", "cause"),
    [
        ("totals", "impressions", ["1,200", "1.5"], "not a whole number"),
        ("totals", "impressions", ["1", "-1"], "not a whole number"),
        ("totals", "impressions", ["1", "12.000"], "two ways"),
        ("totals", "mean_read_seconds", ["1", "1,234"], "two ways"),
        ("totals", "mean_read_seconds", ["1", "inf"], "not a number of seconds"),
        ("articles", "published_at", ["13/01/2025", "01/13/2025"], "not written like the others"),
        ("articles", "published_at", ["2025-01-01", "2025-02-30"], "not a time"),
        ("articles", "published_at", ["2025-01-01", "2025-01-01 10:00:00 BST"], "not a time"),
        ("articles", "access", ["Premium", "yes"], "free or paid"),
    ],
)
def test_a_value_that_cannot_be_read_names_its_line(desk, table, column, cells, cause):
    with pytest.raises(HeadsmithError, match=rf'(?s)csv, line 3: {column} "{cells[1]}".*{cause}'):
        read(desk, table, column, cells)


def test_ids_keep_their_zeros_and_digits(desk):
    desk.add("articles", "article_id,headline\n007,NA\n649000000000000001234,B\n8.0,C\u00a0D\n")
    assert desk.rows("SELECT article_id, headline FROM articles") == [
        ("007", "NA"),
        ("649000000000000001234", "B"),
        ("8", "C D"),
    ]


@pytest.mark.parametrize("row", ["6.49E+17,a", "s,6.49E+17"])
def test_an_id_that_a_spreadsheet_rounded_is_refused(desk, row):
    with pytest.raises(HeadsmithError, match="rounded"):
        desk.add("clicks", f"timestamp,session_id,article_id\n2025-01-01,{row}\n")
