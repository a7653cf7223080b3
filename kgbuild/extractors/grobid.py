"""PDF to TEI through a GROBID server. The only place that touches grobid-client-python."""

import logging
import re
import threading
import time
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import requests

from kgbuild.errors import PaperError, UsageError

_ATTEMPTS = 6
_PAUSE = 5.0  # seconds between attempts
_TIMEOUT = 180.0  # GROBID itself gives a PDF 120 seconds
_PAPERS_BEFORE_GIVING_UP = 3  # in a row that met a busy, silent or absent server
_START_HINT = "docs/input.md says how to start it"
_CAUSES = {
    "BAD_INPUT_DATA": "the PDF is damaged or encrypted",
    "NO_BLOCKS": "the PDF has no text layer; a scan needs OCR first",
    "TOO_MANY_BLOCKS": "the PDF is too large for GROBID",
    "TOO_MANY_TOKENS": "the PDF is too large for GROBID",
    "TIMEOUT": "GROBID ran out of time on this PDF",
    "PDFALTO_CONVERSION_FAILURE": "GROBID could not convert the PDF",
}


@cache
def _client_class() -> Any:
    # Importing the client configures the root logger unless that has a handler already.
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        from grobid_client.grobid_client import GrobidClient
    finally:
        logging.root.removeHandler(placeholder)

    class Client(GrobidClient):  # type: ignore[misc]
        """One attempt per call. Keeps the real error, which the library reports as "400, failed to open file"."""

        failure: requests.RequestException | None = None

        def _configure_logging(self) -> None:
            self.logger = logging.Logger("grobid")  # outside the hierarchy
            self.logger.disabled = True

        def _handle_server_busy_retry(self, name: str, *_: object) -> tuple[str, int, str]:
            return name, 503, ""

        def post(self, url: str, data: dict[str, str], **options: object) -> Any:
            # Servers differ in their default, and anything but 0 makes them call Crossref.
            data = data | {"consolidateHeader": "0", "consolidateCitations": "0"}
            try:
                response, status = super().post(url=url, data=data, **options)
            except requests.RequestException as error:
                self.failure = error
                raise
            response.encoding = "utf-8"
            return response, status

    return Client


class Grobid:
    """Safe to call from several threads. Contacts the server only when the first PDF needs it."""

    def __init__(self, url: str) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/api")
        self._shown = re.sub(r"//[^/]*@", "//", self.url)
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise UsageError(f"the GROBID address '{self._shown}' is not like http://localhost:8070")
        self._lock = threading.Lock()
        self._checked = False
        self._outage: str | None = None
        self._unanswered = 0

    def tei(self, pdf: bytes) -> bytes:
        with self._lock:
            if not self._checked:
                self._checked, self._outage = True, self._health_problem()
            client_class = _client_class()
        if self._outage:
            raise PaperError(self._outage)
        for attempt in range(_ATTEMPTS):
            time.sleep(_PAUSE if attempt else 0)
            client = client_class(self.url, timeout=_TIMEOUT, check_server=False)
            _, status, text = client.process_pdf("processFulltextDocument", pdf, consolidate_header=False)
            if isinstance(client.failure, requests.Timeout):
                problem = f"gave no answer within {_TIMEOUT:g} seconds"
                break
            if not client.failure and status != 503:
                self._unanswered = 0
                return _tei_of(status, text or "")
            problem = f"{'dropped or refused the connection' if client.failure else 'was busy'} in {_ATTEMPTS} attempts"
        with self._lock:
            self._unanswered += 1
            if self._unanswered >= _PAPERS_BEFORE_GIVING_UP:
                self._outage = f"not sent, because GROBID at {self._shown} has stopped answering; restart it"
        raise PaperError(f"GROBID at {self._shown} {problem}; the next run tries again")

    def _health_problem(self) -> str | None:
        try:
            alive = requests.get(f"{self.url}/api/isalive", timeout=10)
        except requests.RequestException as error:
            return f"cannot reach GROBID at {self._shown} ({type(error).__name__}); {_START_HINT}"
        try:
            health = requests.get(f"{self.url}/api/health", timeout=10).json()
            ready = health["ready"] is not False
            detail = health.get("initializationError") or health.get("models", {}).get("failed")
        except (requests.RequestException, KeyError, TypeError, AttributeError):
            ready, detail = True, None  # servers before 0.9.0 have no such page
        if alive.status_code == 200 and alive.text.strip() == "true" and ready:
            return None
        if alive.status_code >= 500 or alive.text.strip() in ("true", "false"):
            return f"GROBID at {self._shown} is not ready: {detail or 'it is starting, or a model failed to load'}"
        return f"{self._shown} does not answer as GROBID does (HTTP {alive.status_code}); {_START_HINT}"


def _tei_of(status: int, text: str) -> bytes:
    if status == 200 and text.strip():
        return text.encode()
    if status in (200, 204):
        raise PaperError("GROBID found no text in the PDF")
    message = " ".join(text.split())[:200]
    code = re.match(r"\[(\w+)\]", message)
    cause = _CAUSES.get(code[1] if code else "", "GROBID refused the request" if status < 500 else "GROBID failed")
    raise PaperError(f"{cause} (HTTP {status}{': ' if message else ''}{message})")
