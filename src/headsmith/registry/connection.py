"""The way to MLflow: on SQLite in a folder, or behind a server."""

import logging
import os
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from headsmith.errors import HeadsmithError

if TYPE_CHECKING:
    from mlflow import MlflowClient

DATABASE = "mlflow.db"
SETTINGS = {
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    # Its own seven retries, of two minutes each, would keep a user waiting for the cause.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "3",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "30",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}
CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
TAG_BY_ALIAS = """
    SELECT value FROM registered_model_aliases JOIN model_version_tags USING (name, version)
    WHERE name = ? AND alias = ? AND key = ?
"""
NOT_FOUND = ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE")


class Connection:
    def __init__(self, location: str, root: Path) -> None:
        """`location` is a server's URL, or a folder relative to `root`."""
        self.location = location
        self.folder = None if "://" in location else (root / location).resolve()

    @property
    def is_unused(self) -> bool:
        return self.folder is not None and not (self.folder / DATABASE).exists()

    @contextmanager
    def calling(self) -> Iterator["MlflowClient"]:
        from boto3.exceptions import Boto3Error
        from botocore.exceptions import BotoCoreError, ClientError
        from mlflow.exceptions import MlflowException
        from requests import RequestException
        from sqlalchemy.exc import SQLAlchemyError

        store = Boto3Error, BotoCoreError, ClientError
        try:
            yield self._client
        except (*store, MlflowException, RequestException, SQLAlchemyError) as error:
            raise self._failure(error) from None

    def tag_by_alias(self, name: str, alias: str, key: str) -> str | None:
        """Every answer starts here, and importing MLflow would take longer than all the rest."""
        if self.folder:
            found = [] if self.is_unused else self._query(TAG_BY_ALIAS, name, alias, key)
            return next(iter(found), None)
        from mlflow.exceptions import MlflowException

        with self.calling() as client:
            try:
                return str(client.get_model_version_by_alias(name, alias).tags[key])
            except MlflowException as error:
                if error.error_code in NOT_FOUND:
                    return None
                raise

    @cached_property
    def _client(self) -> "MlflowClient":
        if not self.folder:
            return _connect(self.location)
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "schema.lock"):
            if self.is_unused:
                # MLflow makes its tables in many steps, and can't carry on if it is stopped.
                with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                    _connect(f"sqlite:///{scratch}/{DATABASE}")
                    Path(scratch, DATABASE).rename(self.folder / DATABASE)
        # MLflow would spend minutes on retrying a damaged file.
        self._query("SELECT version_num FROM alembic_version")
        return _connect(f"sqlite:///{self.folder / DATABASE}")

    def _query(self, query: str, *values: str) -> list[str]:
        assert self.folder
        try:
            with closing(sqlite3.connect(self.folder / DATABASE, timeout=30)) as database:
                return [row[0] for row in database.execute(query, values)]
        except sqlite3.DatabaseError as error:
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> HeadsmithError:
        remedy = (
            f"If its {DATABASE} is damaged, restore the folder from a backup."
            if self.folder
            else "Check that it and its object store are reachable, then run the command again."
        )
        message = f"The registry at {self.location} failed: {error}\n{remedy}"
        return HeadsmithError(CREDENTIALS.sub("", message))


def _connect(uri: str) -> "MlflowClient":
    from mlflow import MlflowClient

    os.environ.update(SETTINGS | os.environ)
    for name in ("alembic", "mlflow", "urllib3"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    return MlflowClient(uri, uri)
