"""Polite requests to one service: paced, and repeated a few times when it is busy."""

import os
from collections.abc import Mapping
from time import monotonic, sleep
from typing import NamedTuple

import requests

from kgbuild.errors import KgbuildError
from kgbuild.resources import VERSION

_ATTEMPTS = 4
_LONGEST_PAUSE = 120  # seconds; if asked to wait longer, the next run had better go on
_TIMEOUT = 60  # seconds of silence
_LARGEST_REPLY = 200 * 2**20  # bytes
_BUSY = {403, 408, 429, 500, 502, 503, 504}


class ServiceError(KgbuildError):
    """The service cannot be used just now."""


class Reply(NamedTuple):
    status: int
    content: bytes


class Service:
    def __init__(self, name: str, default_url: str, interval: float, key: str = "") -> None:
        """`interval` is the seconds between requests. The variable KGBUILD_{NAME}_URL sets another address."""
        self._name = name
        self._url = (os.environ.get(f"KGBUILD_{name.upper()}_URL") or default_url).rstrip("/")
        self._interval = interval
        self._ready_at = 0.0
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"kgbuild/{VERSION}"
        if key:  # in a header, because addresses end up in logs
            self._session.headers["Authorization"] = f"Bearer {key}"

    def close(self) -> None:
        self._session.close()

    def get(self, path: str, parameters: Mapping[str, str | int] | None = None) -> Reply:
        for attempt in range(_ATTEMPTS):
            if (pause := self._ready_at - monotonic()) > 0:
                sleep(pause)
            backoff = max(self._interval, 1) * 2**attempt
            try:
                with self._session.get(self._url + path, params=parameters, timeout=_TIMEOUT, stream=True) as response:
                    reply = Reply(response.status_code, self._content(response))
            except (requests.RequestException, ValueError) as error:
                cause = f"cannot be reached ({type(error).__name__})"  # the error's own text may quote the key
            else:
                if reply.status not in _BUSY:
                    self._ready_at = monotonic() + self._interval
                    return reply
                cause = f"answers with status {reply.status}" + " (its limit is reached)" * (reply.status == 429)
                asked = response.headers.get("Retry-After", "")
                backoff = max(backoff, int(asked[:9]) if asked.isdecimal() else 0)
                if backoff > _LONGEST_PAUSE:
                    break
            self._ready_at = monotonic() + backoff
        raise ServiceError(f"{self._name} {cause}")

    def _content(self, response: requests.Response) -> bytes:
        content = bytearray()
        for piece in response.iter_content(2**16):
            content += piece
            if len(content) > _LARGEST_REPLY:
                raise ServiceError(f"{self._name} sends more than the limit of {_LARGEST_REPLY // 2**20} MB")
        return bytes(content)
