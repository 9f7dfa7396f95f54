"""The public sets, as workspaces. docs/benchmarks.md says how to lay out their folder."""

import shutil

from driving import headsmith
from judges import CNN_TEST_FROM, UPWORTHY_TEST_FROM

TABLES = {
    "upworthy": {"tests": "upworthy/packages.csv.gz", "preferences": "upworthy/preferences.csv.gz"},
    "cnn": {"articles": "cnn-facebook/articles.csv.gz", "totals": "cnn-facebook/totals.csv.gz"},
    "compression": {"compressions": "compression/train.csv.gz"},
    **{
        name: {table: f"{name}/{table}.jsonl.gz" for table in ("articles", "marks")}
        for name in ("spoiling", "usatoday-cnn")
    },
}
PROTOCOL = {
    "upworthy": [f"split.test_from={UPWORTHY_TEST_FROM}"],
    "cnn": [f"split.test_from={CNN_TEST_FROM}"],
    # The test file is separate, so fewer of these rows need be held out.
    "compression": ["split.max_groups=300"],
}


def workspace(name, data, root, overrides=()):
    """Made only if it isn't there, so that benchmarks that share a folder share its models."""
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        settings = [f"--set={text}" for text in (*PROTOCOL.get(name, ()), *overrides)]
        headsmith(root.parent, "init", root, *settings)
        fill(root, data, TABLES[name])
    return root


def fill(root, data, tables):
    for table, file in tables.items():
        headsmith(root, "import", table, data / file)


def release(root, task):
    """The gate's verdict."""
    verdict = headsmith(root, "run", "--task", task)["tasks"][task]
    if verdict["outcome"] not in ("released", "unchanged"):
        raise SystemExit(f"The gate released nothing: {verdict}")
    return verdict


def released(name, task, data, folder):
    """A workspace with this set's default model in production."""
    root = workspace(name, data, folder / f"{name}-default-0")
    if not headsmith(root, "releases", "list"):
        release(root, task)
    return root


def writer(data, folder):
    """A workspace with the default compression model, and key sentences from `usatoday-cnn`."""
    if not (root := folder / "writer").exists():
        shutil.copytree(released("compression", "compression", data, folder), root)
        fill(root, data, TABLES["usatoday-cnn"])
        release(root, "key_sentences")
    return root
