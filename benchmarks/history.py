"""CNN's posts, fed to a workspace as they came out."""

import pandas as pd

from driving import headsmith

FIRST_RELEASE = pd.Timestamp("2016-01-01")


def posts(data):
    """Each headline's first post, oldest first, with whether it beat the 28 days before it."""
    articles = pd.read_csv(data / "cnn-facebook/articles.csv.gz", parse_dates=["published_at"])
    totals = pd.read_csv(data / "cnn-facebook/totals.csv.gz").drop_duplicates("article_id")
    found = articles.merge(totals).dropna().sort_values("published_at", kind="stable")
    found = found.drop_duplicates("headline").set_index("published_at")
    found["high"] = found["clicks"] > found["clicks"].rolling("28D", closed="left").median()
    return found.reset_index()


def feed(workspace, rows):
    columns = {"articles": ["headline", "published_at"], "totals": ["clicks"]}
    for table, names in columns.items():
        rows[["article_id", *names]].to_csv(file := workspace / "feed.csv", index=False)
        headsmith(workspace, "import", table, file)
        file.unlink()


def first_release(workspace, rows, overrides):
    headsmith(workspace.parent, "init", workspace, *(f"--set={text}" for text in overrides))
    feed(workspace, rows)
    if not (run := headsmith(workspace, "run"))["release"]:
        raise SystemExit(f"The gate released nothing: {run}")
