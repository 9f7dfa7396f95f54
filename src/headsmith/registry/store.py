"""The registry.

A release is an MLflow model version. Its facts are one JSON tag, so they change in a single write,
and the `production` alias alone says which release is live.
"""

import json
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from headsmith import fingerprints
from headsmith.cluster import lease
from headsmith.errors import HeadsmithError, newer_format
from headsmith.inference import archive
from headsmith.params import Params
from headsmith.registry.connection import Connection
from headsmith.registry.entry import Entry

if TYPE_CHECKING:
    from mlflow.store.artifact.artifact_repo import ArtifactRepository

NAME = "headsmith"
ALIAS = "production"
FACTS = "headsmith.entry"
BENTO, LINEAGE, REPORTS = "bento.tar", "lineage.json", "reports"


class Registry:
    def __init__(self, params: Params, root: Path = Path()) -> None:
        """`root` is the workspace's."""
        self._mlflow = Connection(os.environ.get("HEADSMITH_REGISTRY") or params.registry, root)
        self.calling, self._folder = self._mlflow.calling, self._mlflow.folder
        self.cluster = params.cluster
        self.cache = (root / ".headsmith/releases").resolve()
        """Unpacked Bentos, each named by its checksum."""
        self._check_lock: Callable[[], None] = lambda: None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold this round any change: an MLflow alias has no compare-and-swap."""
        if self.cluster.namespace:
            with lease.held(self.cluster) as self._check_lock:
                yield
        else:
            name = f"headsmith-{fingerprints.of_text(self._mlflow.location)}.lock"
            shared = Path(tempfile.gettempdir(), name)
            with FileLock(self._folder / "promotion.lock" if self._folder else shared):
                yield

    def entries(self) -> list[Entry]:
        """Newest first."""
        live = self.production()
        # A version without the tag is one whose upload never finished.
        entries = [_parse(v.tags[FACTS]) for v in self._versions() if FACTS in v.tags]
        entries = [live if live and live.release == e.release else e for e in entries]
        return sorted(entries, key=lambda entry: -int(entry.release))

    def production(self) -> Entry | None:
        facts = self._mlflow.tag_by_alias(NAME, ALIAS, FACTS)
        return _parse(facts).model_copy(update={"status": "production"}) if facts else None

    def get(self, release: str | int) -> Entry:
        for entry in self.entries():
            if entry.release == str(release):
                return entry
        raise HeadsmithError(f"There is no release {release}.\nSee: headsmith releases list")

    def serving(self, release: str | int | None = None) -> Entry:
        """The release to answer with: the one named, or else production."""
        entry = self.production() if release is None else self.get(release)
        if entry is None:
            raise HeadsmithError(
                "No release is in production.\n"
                "Make one with `headsmith run`, or see what is waiting: headsmith releases list"
            )
        return entry

    def models(self, entry: Entry) -> Path:
        """The folder that `Release` opens."""
        return self.bento(entry) / archive.MODELS

    def bento(self, entry: Entry) -> Path:
        """The release's Bento, unpacked in the local cache."""
        if entry.checksum is None:
            raise HeadsmithError(
                f"The gate turned release {entry.release} down, so its model wasn't kept.\n"
                "Choose another from: headsmith releases list"
            )
        if entry.pruned:
            raise HeadsmithError(
                f"Release {entry.release} has been pruned.\n"
                "Choose another from: headsmith releases list"
            )
        folder = self.cache / entry.checksum
        if not archive.is_intact(folder):
            with self._fetched(entry, BENTO) as packed:
                archive.unpack(packed, entry.checksum, folder)
        return folder

    def is_damaged(self, entry: Entry) -> bool:
        try:
            self.bento(entry)
        except archive.Damaged:
            return True
        return False

    def lineage(self, entry: Entry) -> dict[str, Any]:
        """Where each of its models came from."""
        with self._fetched(entry, LINEAGE) as file:
            return dict(json.loads(file.read_text()))

    def location_of(self, entry: Entry) -> str:
        """Where its Bento and reports are kept."""
        return self._location(entry.run_id)

    def reserve(self, models: dict[str, str], champions: dict[str, str | None]) -> Entry:
        """Take the next release number. Nobody sees the entry until it is saved."""
        with self.calling() as client:
            if not client.search_registered_models(f"name = '{NAME}'"):
                client.create_registered_model(NAME)
            run = client.create_run(self.experiment(NAME)).info
            version = client.create_model_version(NAME, run.artifact_uri, run.run_id)
        return Entry(
            release=str(version.version),
            status="pending",
            created_at=datetime.now(UTC).replace(microsecond=0),
            run_id=run.run_id,
            models=models,
            champions=champions,
        )

    def experiment(self, name: str) -> str:
        """Its id, once it exists. Hold the lock."""
        with self.calling() as client:
            if found := client.get_experiment_by_name(name):
                if found.lifecycle_stage == "deleted":  # In MLflow's UI. It would refuse new runs.
                    client.restore_experiment(found.experiment_id)
                return str(found.experiment_id)
            artifacts = (self._folder / "artifacts").as_uri() if self._folder else None
            return client.create_experiment(name, artifacts)

    def upload(self, entry: Entry, files: Path, metrics: Mapping[str, float]) -> None:
        with self.calling() as client:
            self._artifacts(entry.run_id).log_artifacts(str(files))
            for name, value in metrics.items():
                client.log_metric(entry.run_id, name, value)
            client.update_run(entry.run_id, "FINISHED", f"release {entry.release}")

    def save(self, entry: Entry, **changes: Any) -> Entry:
        entry = entry.model_copy(update=changes)
        # Should the alias move away, this is what the release becomes.
        stored = entry.model_copy(update={"status": "retired"} if entry.status == ALIAS else {})
        with self.calling() as client:
            client.set_model_version_tag(NAME, entry.release, FACTS, stored.model_dump_json())
        return entry

    def point_at(self, entry: Entry) -> Entry:
        """The one write that changes production."""
        self._check_lock()
        with self.calling() as client:
            client.set_registered_model_alias(NAME, ALIAS, entry.release)
        return entry.model_copy(update={"status": "production"})

    def sweep(self) -> None:
        """Delete the Bentos and reports of pruned releases and unfinished ones. Hold the lock."""
        for version in self._versions():
            if FACTS not in version.tags or _parse(version.tags[FACTS]).pruned:
                with self.calling():
                    files = self._artifacts(version.run_id)
                    for name in {file.path for file in files.list_artifacts(None)} - {LINEAGE}:
                        files.delete_artifacts(name)

    def _versions(self) -> list[Any]:
        if self._mlflow.is_unused:
            return []
        with self.calling() as client:
            pages = [client.search_model_versions(f"name = '{NAME}'", 1000)]
            while token := pages[-1].token:
                pages.append(client.search_model_versions(f"name = '{NAME}'", 1000, None, token))
        return [version for page in pages for version in page]

    def _location(self, run_id: str) -> str:
        if self._folder:
            # MLflow stores absolute paths, which would break when the workspace is moved.
            return str(self._folder / "artifacts" / run_id / "artifacts")
        with self.calling() as client:
            return str(client.get_run(run_id).info.artifact_uri)

    def _artifacts(self, run_id: str) -> "ArtifactRepository":
        from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

        location = self._location(run_id)
        with self.calling() as client:
            uri = Path(location).as_uri() if self._folder else location
            return get_artifact_repository(uri, tracking_uri=client.tracking_uri)

    @contextmanager
    def _fetched(self, entry: Entry, name: str) -> Iterator[Path]:
        if self._folder:
            yield Path(self.location_of(entry), name)
            return
        with tempfile.TemporaryDirectory(prefix="headsmith-") as folder:
            with self.calling():
                file = Path(self._artifacts(entry.run_id).download_artifacts(name, folder))
            yield file


def _parse(facts: str) -> Entry:
    if json.loads(facts)["format"] > 1:
        raise newer_format("The registry")
    return Entry.model_validate_json(facts)
