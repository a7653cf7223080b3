"""Answers of a service, kept on disk as they come so that an interrupted run resumes."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from time import time
from typing import Any

DAY = 86_400  # seconds

_SCHEMA = "CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT NOT NULL, expires REAL)"


class Cache:
    """Losing it costs only requests, so a damaged one is begun again and a failed write is passed over."""

    def __init__(self, file: Path) -> None:
        try:
            self._open(file)
        except sqlite3.Error:
            try:
                file.unlink(missing_ok=True)
                self._open(file)
            except (OSError, sqlite3.Error):
                self._open(":memory:")

    def _open(self, file: Path | str) -> None:
        self._database = sqlite3.connect(file)
        self._database.execute(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def get(self, question: str) -> Any:
        """None if there is no answer, or it has expired."""
        query = "SELECT answer FROM answers WHERE question = ? AND (expires IS NULL OR expires > ?)"
        with suppress(sqlite3.Error, ValueError):
            for (answer,) in self._database.execute(query, (question, time())).fetchall():
                return json.loads(answer)
        return None

    def put(self, answers: Mapping[str, Any], lifetime: float | None = None) -> None:
        expires = lifetime and time() + lifetime
        rows = [(question, json.dumps(answer), expires) for question, answer in answers.items()]
        with suppress(sqlite3.Error), self._database:
            self._database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows)
