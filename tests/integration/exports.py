"""The files that the manual imports, made from a simulated newsroom."""

import json
from xml.sax.saxutils import escape

import pandas as pd

from headsmith.data.simulator import Newsroom, simulate

NEWSROOM = Newsroom(articles=600, clicks=30_000, tests=500, promoted=0)
NAMESPACES = (
    'xmlns:wp="http://wordpress.org/export/1.2/" '
    'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
)


def write(folder):
    raw = {name: pd.read_parquet(f) for name, f in simulate(NEWSROOM, folder / ".raw").items()}
    articles, tests = raw["articles"], raw["tests"]
    items = "".join(map(_post, articles.itertuples()))
    (folder / "wordpress.xml").write_text(f"<rss {NAMESPACES}><channel>{items}</channel></rss>")
    (folder / "ga4").mkdir()
    (folder / "ga4/events.json").write_text("\n".join(map(_event, raw["clicks"].itertuples())))
    tests.assign(test_id=tests["test_id"].factorize()[0]).to_csv(folder / "tests.csv", index=False)
    report = pd.DataFrame({"Page": articles["url"].map(_real), "Reads": 9})
    report.head(20).to_excel(folder / "report.xlsx", index=False)


def _real(url):
    """Without the mark that keeps simulated rows out of a real workspace."""
    return url.replace("sim-", "")


def _post(article):
    fields = {
        "title": article.headline,
        "link": _real(article.url),
        "content:encoded": f"<p>{article.body}</p>",
        "wp:post_id": article.Index + 1,
        "wp:post_date_gmt": f"{article.published_at:%F %T}",
        "wp:status": "publish",
        "wp:post_type": "post",
    }
    return f"<item>{''.join(f'<{k}>{escape(str(v))}</{k}>' for k, v in fields.items())}</item>"


def _event(click):
    params = {
        "page_location": {"string_value": _real(click.url)},
        "ga_session_id": {"int_value": 1},
    }
    event = {
        "event_timestamp": click.timestamp.value // 1000,
        "event_name": "page_view",
        "user_pseudo_id": click.session_id,
        "event_params": [{"key": key, "value": value} for key, value in params.items()],
    }
    return json.dumps(event)
