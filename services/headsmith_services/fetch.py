"""A serving pod's init container: fetches the pinned release's Bento, and verifies it.

python -m headsmith_services.fetch FOLDER
"""

import os
import sys
import tempfile
from pathlib import Path

import boto3
from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError

from headsmith.errors import HeadsmithError, as_exit
from headsmith.inference import archive


def fetch(url: str, checksum: str, folder: Path) -> None:
    """Unpack the Bento at `url` as `folder`, which appears whole or not at all."""
    if not (url and checksum):
        raise HeadsmithError("No release is pinned to this Deployment.\nPin one: headsmith deploy")
    if not url.startswith("s3://"):
        raise HeadsmithError(
            f"The release's Bento is at {url}, and pods fetch only from s3://.\n"
            "Start MLflow with --no-serve-artifacts and an s3:// --default-artifact-root."
        )
    bucket, _, key = url.removeprefix("s3://").partition("/")
    with tempfile.TemporaryDirectory(prefix="headsmith-") as scratch:
        packed = Path(scratch, "bento.tar")
        try:
            boto3.client("s3").download_file(bucket, key, str(packed))
        except (Boto3Error, BotoCoreError, ClientError) as error:
            raise HeadsmithError(
                f"{url} can't be fetched: {error}\n"
                "Check the object store, and the headsmith-service ConfigMap and Secret."
            ) from None
        archive.unpack(packed, checksum, folder)


def main() -> None:
    url, checksum = (os.environ.get(f"HEADSMITH_BENTO_{name}", "") for name in ("URL", "CHECKSUM"))
    with as_exit():
        fetch(url, checksum, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
