"""What the public functions share."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from kgbuild.errors import KgbuildError

PathLike = str | os.PathLike[str]


def several(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


@contextmanager
def writing_to(output: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KgbuildError(f"cannot use {error.filename or os.fspath(output)}: {error.strerror or error}") from error
