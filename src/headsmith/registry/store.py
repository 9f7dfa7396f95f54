"""The registry: MLflow on SQLite in a folder, or behind a server.

A release is a model version. Its facts are one JSON tag, so they change in a single write, and the
`production` alias alone says which release is live.
"""

import json
import logging
import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from headsmith import fingerprints
from headsmith.cluster import lease
from headsmith.errors import HeadsmithError
from headsmith.inference import archive
from headsmith.params import Params
from headsmith.registry.entry import Entry

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.store.artifact.artifact_repo import ArtifactRepository

NAME = "headsmith"
ALIAS = "production"
FACTS = "headsmith.entry"
BENTO = "bento.tar"
NOT_FOUND = ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE")
FACTS_BY_ALIAS = """
    SELECT value FROM registered_model_aliases JOIN model_version_tags USING (name, version)
    WHERE name = ? AND alias = ? AND key = ?
"""


class Registry:
    def __init__(self, params: Params, root: Path = Path()) -> None:
        """`params.registry` is a server's URL, or a folder relative to the workspace `root`."""
        self.location = os.environ.get("HEADSMITH_REGISTRY") or params.registry
        self.cluster = params.cluster
        self._folder = None if "://" in self.location else (root / self.location).resolve()
        self._cache = (root / ".headsmith/releases").resolve()
        self._check_lock: Callable[[], None] = lambda: None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold this round any change: an MLflow alias has no compare-and-swap."""
        if self.cluster.namespace:
            with lease.held(self.cluster) as self._check_lock:
                yield
        else:
            name = f"headsmith-{fingerprints.of_text(self.location)}.lock"
            shared = Path(tempfile.gettempdir(), name)
            with FileLock(self._folder / "promotion.lock" if self._folder else shared):
                yield

    def entries(self) -> list[Entry]:
        """Newest first."""
        if self._is_empty():
            return []
        with self.calling():
            pages = [self._client.search_model_versions(f"name = '{NAME}'", max_results=1000)]
            while token := pages[-1].token:
                pages.append(
                    self._client.search_model_versions(f"name = '{NAME}'", 1000, None, token)
                )
        live = self.production()
        # A version without the tag is one whose upload never finished.
        entries = [_parse(v.tags[FACTS]) for page in pages for v in page if FACTS in v.tags]
        entries = [live if live and live.release == e.release else e for e in entries]
        return sorted(entries, key=lambda entry: -int(entry.release))

    def production(self) -> Entry | None:
        if self._is_empty():
            return None
        facts = self._production_in(self._folder) if self._folder else self._production_by_mlflow()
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
        folder = self._cache / entry.checksum
        if not folder.exists():
            with self._download(entry, BENTO) as packed:
                archive.unpack(packed, entry.checksum, folder)
        return folder

    def lineage(self, entry: Entry) -> dict[str, Any]:
        """Where each of its models came from."""
        with self._download(entry, "lineage.json") as file:
            return dict(json.loads(file.read_text()))

    def location_of(self, entry: Entry) -> str:
        """Where its Bento and reports are kept."""
        if self._folder:
            # MLflow stores absolute paths, which would break when the workspace is moved.
            return str(self._folder / "artifacts" / entry.run_id / "artifacts")
        with self.calling():
            return str(self._client.get_run(entry.run_id).info.artifact_uri)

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
                return str(found.experiment_id)
            artifacts = (self._folder / "artifacts").as_uri() if self._folder else None
            return client.create_experiment(name, artifacts)

    def upload(self, entry: Entry, files: Path, metrics: Mapping[str, float]) -> None:
        with self.calling():
            self._artifacts(entry).log_artifacts(str(files))
            for name, value in metrics.items():
                self._client.log_metric(entry.run_id, name, value)
            self._client.update_run(entry.run_id, "FINISHED", f"release {entry.release}")

    def save(self, entry: Entry, **changes: Any) -> Entry:
        entry = entry.model_copy(update=changes)
        # Should the alias move away, this is what the release becomes.
        stored = entry.model_copy(update={"status": "retired"} if entry.status == ALIAS else {})
        with self.calling():
            self._client.set_model_version_tag(NAME, entry.release, FACTS, stored.model_dump_json())
        return entry

    def point_at(self, entry: Entry) -> Entry:
        """The one write that changes production."""
        self._check_lock()
        with self.calling():
            self._client.set_registered_model_alias(NAME, ALIAS, entry.release)
        return entry.model_copy(update={"status": "production"})

    @cached_property
    def _client(self) -> "MlflowClient":
        from mlflow import MlflowClient

        os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
        for name in ("alembic", "mlflow"):
            logging.getLogger(name).setLevel(logging.ERROR)
        if not self._folder:
            # MLflow's own seven retries would keep a user waiting four minutes for the cause.
            os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")
            return MlflowClient(self.location, self.location)
        self._folder.mkdir(parents=True, exist_ok=True)
        uri = f"sqlite:///{self._folder / 'mlflow.db'}"
        # The first connection creates the schema, which two processes must not do at once.
        with FileLock(self._folder / "schema.lock"):
            return MlflowClient(uri, uri)

    def _production_in(self, folder: Path) -> str | None:
        """Every answer starts here, and importing MLflow would take longer than all the rest."""
        try:
            with closing(sqlite3.connect(folder / "mlflow.db", timeout=30)) as database:
                rows = database.execute(FACTS_BY_ALIAS, (NAME, ALIAS, FACTS)).fetchall()
        except sqlite3.DatabaseError:  # MLflow may be making its tables, or can say what is wrong.
            return self._production_by_mlflow()
        return str(rows[0][0]) if rows else None

    def _production_by_mlflow(self) -> str | None:
        from mlflow.exceptions import MlflowException

        with self.calling() as client:
            try:
                return str(client.get_model_version_by_alias(NAME, ALIAS).tags[FACTS])
            except MlflowException as error:
                if error.error_code in NOT_FOUND:
                    return None
                raise

    def _is_empty(self) -> bool:
        return self._folder is not None and not (self._folder / "mlflow.db").exists()

    def _artifacts(self, entry: Entry) -> "ArtifactRepository":
        from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

        location = self.location_of(entry)
        uri = Path(location).as_uri() if self._folder else location
        return get_artifact_repository(uri, tracking_uri=self._client.tracking_uri)

    @contextmanager
    def _download(self, entry: Entry, name: str) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="headsmith-") as folder:
            with self.calling():
                file = Path(self._artifacts(entry).download_artifacts(name, folder))
            yield file

    @contextmanager
    def calling(self) -> Iterator["MlflowClient"]:
        from boto3.exceptions import Boto3Error
        from botocore.exceptions import BotoCoreError, ClientError
        from mlflow.exceptions import MlflowException

        try:
            yield self._client
        except (Boto3Error, BotoCoreError, ClientError, MlflowException) as error:
            raise HeadsmithError(
                f"The registry at {self.location} failed: {error}\n"
                "Check that it and its object store are reachable, then run the command again."
            ) from None


def _parse(facts: str) -> Entry:
    if json.loads(facts)["format"] > 1:
        raise HeadsmithError("The registry was written by a newer Headsmith.\nUpgrade Headsmith.")
    return Entry.model_validate_json(facts)
