"""Hashes that tell whether code, data or a model has changed."""

import hashlib
from functools import cache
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
    """Covers names and contents."""
    return of_text(*(f"{name} {of_file(folder / name)}" for name in _names(folder)))


def of_listing(folder: Path) -> str:
    """Covers names, sizes and times of change, so it reads no file."""
    facts = {name: (folder / name).stat() for name in _names(folder)}
    return of_text(*(f"{name} {f.st_size} {f.st_mtime_ns}" for name, f in facts.items()))


@cache
def of_code() -> str:
    """The installed source, and the libraries that its results depend on."""
    return of_text(of_folder(Path(__file__).parent), *map(metadata.version, LIBRARIES))


def _names(folder: Path) -> list[str]:
    """Its files, other than hidden ones and Python's bytecode."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    hidden = (".", "__pycache__")
    return [n.as_posix() for n in names if not any(part.startswith(hidden) for part in n.parts)]
