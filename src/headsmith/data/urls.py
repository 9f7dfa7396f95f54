"""One spelling for all the addresses of a page, with nothing in it about the reader."""

import re
import unicodedata
from urllib.parse import parse_qsl, quote, unquote, urlencode

PARTS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://|//)?(?:[^/?#]*@)?(?P<host>[^/?#]*)(?P<path>[^?#]*)\??(?P<query>[^#]*)"
    r"(?P<route>#[!/][\w/.-]+)?",  # A single-page app keeps its path in the fragment.
    re.IGNORECASE,
)
TRACKING = r"""
    (utm|mc|pk|mtm|piwik|matomo|hsa|at|ns|itm|oly|vero|sfmc|ga|gad|fb|wt|guce)[_.].* | _.*
    | .*clid | [gw]braid | igsh(id)? | mibextid | mkt_tok | srsltid | guccounter | xtor
    | (cmp|nc|oc|sm|ic|c)id | (int)?cmp | ito | smtyp | campaign | source | src | via | share
    | ref(_.*)? | referr?er | amp | outputtype
"""
PERSONAL = r"""
    .*(token|secret|password|passwd|signature|e[-_]?mail|sess(ion)?[-_]?id).* | pwd | pass | sig
    | ((api|access|auth)[-_]?)?key | auth(orization)? | jwt | otp | (auth_)?code | state
    | session | [su]id | ip | login | (first|last|full)[-_]?name
    | (user|visitor|client|subscriber|customer|member|reader|device)[-_]?(id|name)? | phone | gift
"""
SEARCH = r"""
    [sq] | (site[-_]?)?search([-_]?(terms?|query|text|string|words?|for))? | query(ly)?
    | term | keywords? | kw
"""
UNWANTED = re.compile(f"{TRACKING}|{PERSONAL}|{SEARCH}", re.IGNORECASE | re.VERBOSE)
# With a short number these name a story. A session's or a client's id is far longer.
# Drupal puts a story's path or slug in `q`.
STORY_ID = re.compile(r"(s|[sc]id)=\d{1,8}|q=[a-z]\w*[/-][\w/-]+", re.IGNORECASE)
EMAIL_IN_PATH = re.compile(
    r"(?<=/)[^/@]+@[\w.-]+\.(?!html?\b|php\b)[a-z]{2,}(?=/|$)", re.IGNORECASE
)


def normalise(url: str) -> str:
    """`example.com/story?p=1` for `https://www.example.com/story/amp/?utm_source=x&p=1#top`."""
    parts = PARTS.match(url)
    assert parts  # Every part is optional.
    host = re.sub(r"^(www|amp|m)\.|:(80|443)$", "", parts["host"].lower())
    path = re.sub(r"(?i);jsessionid=[^/]*", "", parts["path"])
    path = unicodedata.normalize("NFC", unquote(path, errors="surrogateescape"))
    path = quote(EMAIL_IN_PATH.sub("@", path), "/:,'()!@+=&", errors="surrogateescape")
    path = re.sub(r"[/.]amp(?=(\.html)?$)", "", path.rstrip("/"))
    query = urlencode(
        sorted(
            (name, value)
            for name, value in parse_qsl(parts["query"].replace("&amp;", "&"), True)
            # A value that holds an address, of e-mail or of another page, can name the reader.
            if not (UNWANTED.fullmatch(name) or re.search(r"[@?]", name + value))
            or STORY_ID.fullmatch(f"{name}={value}")
        )
    )
    return (host + path or "/") + (f"?{query}" if query else "") + (parts["route"] or "")
