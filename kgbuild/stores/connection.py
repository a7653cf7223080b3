"""HTTP to a triple store: logins from the environment, timeouts, and errors in the server's own words."""

import html
import os
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests.auth import HTTPBasicAuth, HTTPDigestAuth

from kgbuild.errors import KgbuildError, UsageError
from kgbuild.resources import VERSION

USER, PASSWORD, TOKEN, TIMEOUT = (f"KGBUILD_STORE_{name}" for name in ("USER", "PASSWORD", "TOKEN", "TIMEOUT"))

_CONNECT_SECONDS = 30
_ANSWER_SECONDS = 300
_WRITE_SECONDS = 3600
_MESSAGE_LENGTH = 400


class NoAnswer(KgbuildError):
    """The server may or may not have acted on the request."""

    def __init__(self, message: str, timed_out: bool) -> None:
        super().__init__(message)
        self.timed_out = timed_out


class Refusal(KgbuildError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def checked_url(url: str) -> str:
    url = url.strip()
    if re.match(r"(\w+://)?[^/?#]*@", url):
        raise UsageError(f"do not put a login in the URL, where others can read it; set {USER} and {PASSWORD}")
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.geturl()
    except ValueError:
        pass
    raise UsageError(f"'{shown(url).rpartition('@')[2]}' is not a URL like http://localhost:3030/papers")


def shown(url: str) -> str:
    """Parameters can hold a key."""
    return re.sub(r"//.*@", "//", url).partition("?")[0]


class Connection:
    def __init__(self) -> None:
        self._user, self._password, self._token = (os.environ.get(name, "") for name in (USER, PASSWORD, TOKEN))
        self._token = self._token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise UsageError(f"{TOKEN} holds a line break or another character that no token has")
        seconds = os.environ.get(TIMEOUT, "").strip()
        if seconds and not (re.fullmatch(r"\d{1,7}(\.\d+)?", seconds) and float(seconds)):
            raise UsageError(f"{TIMEOUT} must be a number of seconds above 0, not '{seconds}'")
        self._seconds = float(seconds) if seconds else None
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"kgbuild/{VERSION}"
        if self._token:
            self._session.auth = self._with_token

    def send(
        self, method: str, url: str, *, slow: bool = False, login: bool = True, **options: Any
    ) -> requests.Response:
        """Whatever the status. A password is sent only once the server asks for it, in the way that it asks."""
        seconds = self._seconds or (_WRITE_SECONDS if slow else _ANSWER_SECONDS)
        timeout = seconds if slow else (min(_CONNECT_SECONDS, seconds), seconds)  # the first also limits sending

        def attempt() -> requests.Response:
            if hasattr(options.get("data"), "seek"):
                options["data"].seek(0)
            # No connection is used twice: servers drop idle ones at any moment, also just as a request is sent.
            with self.explaining(url), self._session:
                return self._session.request(method, url, timeout=timeout, allow_redirects=False, **options)

        response = attempt()
        if response.status_code in (401, 403) and login and self._user and not self._session.auth:
            response.close()
            if "digest" in response.headers.get("WWW-Authenticate", "").lower():
                self._session.auth = HTTPDigestAuth(self._user, self._password)
            else:
                self._session.auth = HTTPBasicAuth(os.fsencode(self._user), os.fsencode(self._password))
            return attempt()
        return response

    def checked(self, response: requests.Response, cure: str | None = None) -> requests.Response:
        """`cure` is the likely one, unless the answer itself points to another."""
        if 200 <= response.status_code < 300:
            return response
        words = self.words_of(response)
        cure = self._cure(response, words) or cure
        message = f"{shown(response.url)} answered {response.status_code}" + (f": {words}" if words else "")
        raise Refusal(message + (f"\n{cure}" if cure else ""), response.status_code)

    def words_of(self, response: requests.Response) -> str:
        text = response.content[:100_000].decode(errors="replace")
        if "html" in response.headers.get("Content-Type", ""):
            text = html.unescape(re.sub(r"(?is)<(head|script|style)\b.*?</\1>|<[^>]*>", " ", text))
        basic = b64encode(f"{self._user}:{self._password}".encode(errors="replace")).decode() if self._user else ""
        for secret in filter(None, (basic, self._password, self._token.rpartition(" ")[2])):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        text = " ".join(text.partition("SPARQL query:")[0].split()) or response.reason or ""
        return text[:_MESSAGE_LENGTH] + ("..." if len(text) > _MESSAGE_LENGTH else "")

    def _cure(self, response: requests.Response, words: str) -> str | None:
        if response.is_redirect:
            return f"It has moved; if you trust it, use {shown(urljoin(response.url, response.headers['Location']))}"
        if re.search(r"(?i)\blicen[cs]e", words):
            return "GraphDB 11 and later need a licence, also for the free edition; add it under Setup > License."
        if response.status_code == 401 and self._session.auth:
            return f"The login was not accepted; check {TOKEN if self._token else f'{USER} and {PASSWORD}'}."
        if response.status_code == 401:
            return f"It needs a login; set {USER} and {PASSWORD}, or {TOKEN}."
        return None

    def _with_token(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """GraphDB's tokens come with a scheme of their own, as in `GDB eyJ...`."""
        request.headers["Authorization"] = self._token if " " in self._token else f"Bearer {self._token}"
        return request

    @contextmanager
    def explaining(self, url: str) -> Iterator[None]:
        try:
            yield
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause: BaseException = error
            while deeper := cause.__cause__ or cause.__context__:
                cause = deeper
            if isinstance(cause, TimeoutError):
                raise NoAnswer(
                    f"{shown(url)} did not answer in time; {TIMEOUT} sets the seconds to wait", True
                ) from None
            reason = getattr(cause, "strerror", None) or type(cause).__name__
            raise NoAnswer(f"no answer from {shown(url)}: {reason}", False) from None
