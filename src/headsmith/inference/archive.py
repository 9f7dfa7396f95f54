"""A Bento as the single file that the registry keeps."""

import tarfile
import tempfile
from pathlib import Path

from headsmith import fingerprints
from headsmith.errors import HeadsmithError

MODELS = Path("src/release")
"""Where, in a Bento, the models are."""


def pack(bento: Path, file: Path) -> str:
    """Returns the checksum. Weights hardly compress, so nothing is spent on trying."""
    with tarfile.open(file, "w") as tar:
        for path in sorted(bento.iterdir()):
            tar.add(path, path.name)
    return fingerprints.of_file(file)


def unpack(file: Path, checksum: str, bento: Path) -> None:
    """The folder appears whole or not at all."""
    if fingerprints.of_file(file) != checksum:
        raise HeadsmithError(
            "The release's Bento doesn't match its checksum.\n"
            "Restore it from a backup, or go back to another release: headsmith releases rollback"
        )
    bento.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=bento.parent) as scratch, tarfile.open(file) as tar:
        unpacked = Path(scratch, "bento")
        # Debian 12's Python predates extraction filters. There, the checksum has to do.
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(unpacked)
        try:
            unpacked.rename(bento)
        except OSError:
            if not bento.exists():  # Otherwise another process was quicker, with the same files.
                raise
