"""Signs that a file is as an earlier run found it, which spare reading it again."""

import os
import time

from kgbuild.pipeline.inputs import Input

_COARSEST_CLOCK_NS = 2 * 10**9


def stamp_of(file: Input) -> str | None:
    """None for a file so new that a second change could fall within one tick of the file system's clock."""
    try:
        status = os.stat(file.key)
    except (OSError, ValueError):
        return None
    # Where ctime is not the time of the last change, as on Windows, an edit can keep all of these.
    if os.name != "posix" or time.time_ns() - status.st_ctime_ns < _COARSEST_CLOCK_NS:
        return None
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
