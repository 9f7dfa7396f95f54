"""Hashes that tell whether code, data or a model has changed."""

import hashlib
from importlib import metadata
from pathlib import Path

# A new version of one of these can change a label or a model.
LIBRARIES = ("duckdb", "lightning", "optuna", "scikit-learn", "torch", "transformers")


def of_text(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def of_file(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def of_folder(folder: Path) -> str:
    """Covers names and contents, but neither hidden files nor Python's bytecode."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return of_text(
        *(
            f"{name.as_posix()} {of_file(folder / name)}"
            for name in names
            if not any(part.startswith((".", "__pycache__")) for part in name.parts)
        )
    )


def of_code() -> str:
    """The installed source, and the libraries that its results depend on."""
    return of_text(of_folder(Path(__file__).parent), *map(metadata.version, LIBRARIES))
