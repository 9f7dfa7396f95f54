"""How the text of a cell becomes a value, as SQL macros.

Each kind has a plain reading and a few alternatives, and a reading gives NULL for text that it does
not fit. A column takes the one alternative that reads all that the plain reading leaves over.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

import duckdb
import pyarrow as pa
import regex
from duckdb.func import FunctionNullHandling, PythonUDFType

from headsmith.data import markup, urls, visitors
from headsmith.data.access import ACCESS
from headsmith.data.clicks import Codes
from headsmith.data.sql import Connection, literal
from headsmith.data.tables import Kind
from headsmith.errors import HeadsmithError

ROUNDED_ID = r"\d([.,]\d+)?[eE]\+\d+"
EMPTY = (
    r"(?i)[\s\pZ]*(-*|–|—|null|none|nan|nat|#?n/?a|<na>|\\N|undefined|\(not set\)|\(none\)"
    r"|0000-00-00[ T0:]*)[\s\pZ]*"
)
CELLS = rf"""
CREATE MACRO text_of(v) AS CASE
    WHEN regexp_matches(v, '^[\s\pZ]|[\s\pZ]$')
    THEN nullif(regexp_replace(v, '^[\s\pZ]+|[\s\pZ]+$', '', 'g'), '')
    ELSE nullif(v, '') END;
CREATE MACRO words_of(v) AS replace(text_of(v), chr(160), ' ');
CREATE MACRO headline_of(v) AS nfc_normalize(words_of(v));
CREATE MACRO value_of(v) AS CASE WHEN NOT regexp_full_match(v, '{EMPTY}') THEN text_of(v) END;
CREATE MACRO as_is(v) AS v;
CREATE MACRO as_flag(v) AS try_cast(v AS BOOLEAN);

-- Such an id has nothing to trim, is no word for an empty cell, and has not been rounded.
CREATE MACRO is_tidy(v) AS regexp_full_match(v, '[\w-]*[1-9][\w-]*');
CREATE MACRO is_rounded(v) AS regexp_full_match(v, '{ROUNDED_ID}');
-- A column of whole numbers gains ".0" in pandas as soon as one cell is empty.
CREATE MACRO as_id(v) AS CASE WHEN NOT is_rounded(v) THEN regexp_replace(v, '^(\d+)\.0$', '\1') END;
CREATE MACRO tidy_page_id(v) AS CASE WHEN is_tidy(v) THEN page_code(v) END;
CREATE MACRO as_page_id(v) AS CASE WHEN NOT is_rounded(v) THEN page_code(as_id(v)) END;

CREATE MACRO hashed(v) AS '0x' || left(sha256(visitor_key() || ':' || v), 16);
CREATE MACRO tidy_session(v) AS CASE WHEN is_tidy(v) THEN hashed(v)::UBIGINT END;
CREATE MACRO session_of(v) AS CASE
    WHEN regexp_full_match(text_of(v), '(?i)unknown|anonymous|0{{8}}[-0]+') THEN NULL
    WHEN is_rounded(text_of(v)) THEN text_of(v)
    ELSE hashed(as_id(value_of(v))) END;
CREATE MACRO as_session(v) AS CASE WHEN starts_with(v, '0x') THEN try_cast(v AS UBIGINT) END;
"""

# For formats.yaml.
FORMATS = r"""
CREATE MACRO rendered(v) AS coalesce(try_cast(v AS JSON) ->> 'rendered', if(
    json_type(try_cast(v AS JSON)) = 'OBJECT', try_cast(v AS JSON) ->> 'raw', v::VARCHAR));
CREATE MACRO unless_teaser(v) AS CASE WHEN NOT regexp_matches(
    right(v, 300), '(?i)(…|\.\.\.)[\])]?\s*$|\[(…|\.\.\.)\]|(read more|continue reading)[^\n]*$'
) THEN v END;
CREATE MACRO ga4_param(params, name) AS [
    coalesce(p.value.string_value, p.value.int_value, p.value.double_value)
    FOR p IN params IF p.key = name
][1];
"""

NUMBERS = r"""
CREATE MACRO ungrouped(v, thousands, point) AS CASE WHEN regexp_full_match(
        v, '(\d+|[1-9]\d{0,2}(' || thousands || '\d{2,3})*' || thousands || '\d{3})'
           || '([' || point || ']\d+)?')
    THEN replace(regexp_replace(v, thousands, '', 'g'), point, '.') END;
CREATE MACRO with_point(v) AS ungrouped(v, '[,''’\pZ]', '.');
CREATE MACRO with_comma(v) AS ungrouped(v, '[.''’\pZ]', ',');

CREATE MACRO whole(v) AS try_cast(regexp_extract(v, '^(\d{1,15})(\.0+)?$', 1) AS BIGINT);
CREATE MACRO as_count(v) AS CASE
    WHEN regexp_full_match(v, '\d(\.\d+)?[eE]\+?0?\d') THEN whole(v::DOUBLE::VARCHAR)
    WHEN NOT ends_with(v, '.000') THEN whole(v) END;
CREATE MACRO count_with_point(v) AS whole(with_point(v));
-- No export writes a count of one as "1,000".
CREATE MACRO count_with_comma(v) AS CASE
    WHEN NOT ends_with(v, ',000') THEN whole(with_comma(v)) END;

CREATE MACRO as_seconds(v) AS CASE
    WHEN regexp_full_match(v, '(\d{1,12}(\.\d*)?|\.\d+)([eE][-+]?\d\d?)?')
    THEN try_cast(v AS DOUBLE) END;
CREATE MACRO seconds_with_point(v) AS as_seconds(with_point(v));
CREATE MACRO seconds_with_comma(v) AS as_seconds(with_comma(v));
CREATE MACRO seconds_on_clock(v) AS CASE
    WHEN regexp_full_match(v, '\d+:\d\d:\d\d(\.\d+)?') THEN epoch(try_cast(v AS INTERVAL)) END;
CREATE MACRO seconds_in_units(v) AS CASE
    WHEN regexp_full_match(v, '(\d+ ?h ?)?(\d+ ?m(in)? ?)?(\d+ ?s)?')
    THEN epoch(try_cast(v AS INTERVAL)) END;
"""

TIMES = r"""
-- DuckDB's cast alone would take 01-02-03 for the year 1, and BST for Bangladesh.
CREATE MACRO as_time(v) AS CASE WHEN regexp_full_match(
        v, '(19|20)\d\d-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?(Z|[-+]\d\d(:?\d\d)?| UTC)?)?)?')
    THEN try_cast(v AS TIMESTAMPTZ) END;

CREATE MACRO date_parts(v) AS regexp_extract(
    regexp_replace(lower(v), '\pZ+', ' ', 'g'),
    '^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?'
    || '(\d+|[a-z]+)(?:st|nd|rd|th)?[-./ ]+(\d+|[a-z]+)(?:st|nd|rd|th)?[-./, ]+(\d+)\.?'
    || '(?:(?:t|,? |,? at )(\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?) ?([ap]m)?'
    || ' ?(z|utc|gmt)?([-+]\d\d(?::?\d\d)?)?)?$',
    ['one', 'two', 'three', 'clock', 'half', 'utc', 'shift']
);
CREATE MACRO iso_clock(p) AS CASE WHEN p.clock = '' THEN '' ELSE
    strftime(try_strptime(
        regexp_replace(p.clock, '[.,]', ':', 'g') || p.half,
        ['%H:%M', '%H:%M:%S', '%H:%M:%S:%n', '%I:%M%p', '%I:%M:%S%p', '%I:%M:%S:%n%p']
    ), ' %H:%M:%S.%f') || if(p.shift = '' AND p.utc <> '', 'Z', p.shift) END;
CREATE MACRO iso_date(p, month_leads) AS strftime(try_strptime(
    CASE WHEN month_leads AND regexp_full_match(p.one, '\d\d?') AND regexp_matches(p.two, '\d')
        THEN concat_ws(' ', p.two, p.one, p.three)
        ELSE regexp_replace(concat_ws(' ', p.one, p.two, p.three), '([a-z]{3})[a-z]+', '\1') END,
    ['%d %m %y', '%d %m %Y', '%Y %m %d', '%d %b %y', '%d %b %Y', '%b %d %y', '%b %d %Y']
), '%Y-%m-%d');
-- The lambdas only give a name to their argument, so that it is worked out once.
CREATE MACRO written_time(v, month_leads) AS list_transform(
    list_transform([date_parts(v)], lambda p: iso_date(p, month_leads) || iso_clock(p)),
    lambda iso: as_time(iso)
)[1];
CREATE MACRO day_first(v) AS written_time(v, false);
CREATE MACRO month_first(v) AS written_time(v, true);

CREATE MACRO compact_time(v) AS CASE WHEN regexp_full_match(v, '\d{8}(T?\d{6})?')
    THEN as_time(try_strptime(replace(v, 'T', ''), ['%Y%m%d', '%Y%m%d%H%M%S'])::VARCHAR) END;
-- The number of digits tells seconds from milliseconds, microseconds and nanoseconds. Refusing
-- the future keeps 2024010215, a date and an hour, from being read as a day in 2034.
CREATE MACRO epoch_time(v) AS CASE
    WHEN regexp_full_match(v, '\d{10}(\d{3}){0,3}(\.\d+)?')
        AND try_cast(left(v, 10) AS BIGINT) < epoch(now() + INTERVAL 1 YEAR)
    THEN make_timestamptz(try_cast(rpad(replace(v, '.', ''), 16, '0') AS BIGINT)) END;

-- These take the text as well as its moment, since an end with no clock includes its day.
CREATE MACRO in_utc(moment, v) AS make_timestamp(epoch_us(moment));
CREATE MACRO end_in_utc(moment, v) AS in_utc(
    if(date_parts(v).clock <> '' OR regexp_matches(v, '\d{10}|T\d{6}'), moment,
       moment + INTERVAL 1 DAY), v);
"""


@dataclass(frozen=True)
class Reader:
    """The names of the macros that read one kind of column."""

    quick: str | None = None
    """Reads the usual cell for good as the file is scanned, so that its text need not be kept."""
    cell: str = "value_of"
    """Runs on the others as the file is scanned, so what it leaves out can never spill to disk."""
    plain: str = "as_is"
    alternatives: Mapping[str, str] = field(default_factory=dict)
    """By the name that a message gives each."""
    finish: str | None = None
    """Turns what was read, and its text, into what is stored."""
    repeats: bool = True
    """Whether it pays to read each distinct text only once, as with a log's sessions and pages."""
    unreadable: str = ""
    ambiguous: str = "Write the numbers with a decimal point and no thousands separator."


ROUNDED = (
    "is an id that a spreadsheet has rounded.\n"
    "Export the file again, and keep the column as text if you open it in a spreadsheet."
)
TIME = Reader(
    quick="as_time",
    plain="as_time",
    alternatives={
        "day-first": "day_first",
        "month-first": "month_first",
        "compact": "compact_time",
        "epoch": "epoch_time",
    },
    finish="in_utc",
    repeats=False,
    unreadable="is not a time, or not written like the others.\n"
    "Write it like 2025-01-31, 2025-01-31 14:30:00 or 2025-01-31T14:30:00+02:00. "
    "If it is a spreadsheet's day number, format the column as dates.",
    ambiguous="Say which with: --dates day-first, or --dates month-first",
)
READERS = {
    Kind.ID: Reader(plain="as_id", unreadable=ROUNDED),
    Kind.TEXT: Reader(cell="words_of"),
    Kind.HEADLINE: Reader(cell="headline_of"),
    Kind.PASSAGE: Reader(cell="body_text"),
    Kind.URL: Reader(cell="url_of"),
    Kind.COUNT: Reader(
        plain="as_count",
        alternatives={"a decimal point": "count_with_point", "a decimal comma": "count_with_comma"},
        unreadable="is not a whole number of zero or more.\nWrite it like 1234.",
    ),
    Kind.SECONDS: Reader(
        plain="as_seconds",
        alternatives={
            "a decimal point": "seconds_with_point",
            "a decimal comma": "seconds_with_comma",
            "a clock": "seconds_on_clock",
            "units": "seconds_in_units",
        },
        unreadable="is not a number of seconds.\nWrite it like 71.5 or 00:01:11.",
    ),
    Kind.TIME: TIME,
    Kind.END_TIME: replace(TIME, quick=None, finish="end_in_utc"),
    Kind.ACCESS: Reader(
        plain="as_access", unreadable="is not a kind of access.\nWrite free or paid."
    ),
    Kind.VISITOR: Reader("tidy_session", "session_of", "as_session", unreadable=ROUNDED),
    Kind.AGENT: Reader(cell="bot_of"),
    Kind.FLAG: Reader(plain="as_flag", unreadable="is neither true nor false.\nWrite one of them."),
    Kind.PAGE_ID: Reader(quick="tidy_page_id", plain="as_page_id", unreadable=ROUNDED),
    Kind.PAGE_URL: Reader(cell="url_code"),
}


def install(connection: Connection, timezone: str, visitor_key: str | None, code: Codes) -> None:
    """Define the macros. Times that name no zone will be read in `timezone`."""
    # An abbreviation such as IST names several zones, and DuckDB would pick one.
    known = connection.execute(
        "SELECT name FROM pg_timezone_names() "
        "WHERE lower(name) = lower(?) AND (name = 'UTC' OR name LIKE '%/%')",
        [timezone],
    ).fetchone()
    if not known:
        raise HeadsmithError(
            f"{timezone} is not a time zone.\nName one like: --timezone Europe/Helsinki"
        )
    connection.execute(f"SET GLOBAL TimeZone = {literal(known[0])}")
    connection.execute(f"CREATE MACRO visitor_key() AS {literal(visitor_key or '')}")
    url = _of_value(urls.normalise)
    _define(connection, "url_of", url, pa.string())
    _define(connection, "url_code", _of_value(lambda text: code(url(text))), pa.int32())
    _define(connection, "page_code", code, pa.int32())
    _define(connection, "bot_of", _of_value(visitors.is_bot), pa.bool_())
    _define(connection, "body_text", lambda text: _filled(markup.body_text(text)), pa.string())
    _define(connection, "html_text", markup.html_text, pa.string())
    _define(connection, "mail_time", _mail_time, pa.string())
    spellings = " ".join(f"WHEN '{given}' THEN '{meant}'" for given, meant in ACCESS.items())
    connection.execute(f"CREATE MACRO as_access(v) AS CASE lower(v) {spellings} END")
    connection.execute(CELLS + NUMBERS + TIMES + FORMATS)


def _of_value(function: Callable[[str], object]) -> Callable[[str], Any]:
    """The function as it applies to a cell: trimmed, null where empty, and remembered."""
    is_empty = regex.compile(EMPTY).fullmatch
    return lru_cache(2**17)(lambda text: None if is_empty(text) else function(text.strip()))


def _filled(text: str) -> str | None:
    return text if text.strip() else None


def _mail_time(text: str) -> str:
    """RFC 822 gives a meaning to zones such as EST, which are refused anywhere else."""
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return text
    return moment.isoformat() if moment.tzinfo else text


def _define(
    connection: Connection, name: str, function: Callable[[str], object], returns: pa.DataType
) -> None:
    """Give SQL a Python function of one text."""

    def apply(texts: pa.ChunkedArray) -> pa.Array:
        return pa.array([None if t is None else function(t) for t in texts.to_pylist()], returns)

    connection.create_function(
        name,
        apply,
        [duckdb.sqltype("VARCHAR")],
        duckdb.sqltype(str(returns)),
        type=PythonUDFType.ARROW,
        null_handling=FunctionNullHandling.SPECIAL,
    )
