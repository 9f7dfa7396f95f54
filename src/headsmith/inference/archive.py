"""A Bento as the single file that the registry keeps."""

import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from headsmith import fingerprints
from headsmith.errors import HeadsmithError

MODELS = Path("src/release")
"""Where, in a Bento, the models are."""
SEAL = ".unpacked"


class Damaged(HeadsmithError):
    """The stored Bento is not what was released."""


def pack(bento: Path, file: Path) -> str:
    """Returns the checksum. Weights hardly compress, so nothing is spent on trying."""
    with tarfile.open(file, "w") as tar:
        for path in sorted(bento.iterdir()):
            tar.add(path, path.name)
    return fingerprints.of_file(file)


def unpack(file: Path, checksum: str, bento: Path) -> None:
    """The folder appears whole or not at all, in the place of one that is no longer intact."""
    if not file.exists() or fingerprints.of_file(file) != checksum:
        raise Damaged(
            "The release's Bento is damaged: it doesn't match its checksum.\n"
            "Restore the registry from a backup, go back with `headsmith releases rollback`, "
            "or release every task anew with: headsmith run"
        )
    bento.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=bento.parent) as scratch, tarfile.open(file) as tar:
        unpacked = Path(scratch, "bento")
        # Debian 12's Python predates extraction filters. There, the checksum has to do.
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(unpacked)
        (unpacked / SEAL).write_text(fingerprints.of_listing(unpacked))
        if not is_intact(bento):
            with suppress(FileNotFoundError):
                bento.rename(Path(scratch, "damaged"))
        try:
            unpacked.rename(bento)
        except OSError:
            if not bento.exists():  # Otherwise another process was quicker, with the same files.
                raise


def is_intact(bento: Path) -> bool:
    """Whether no file has changed since it was unpacked."""
    try:
        return (bento / SEAL).read_bytes() == fingerprints.of_listing(bento).encode()
    except FileNotFoundError:
        return False
