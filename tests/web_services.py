"""arXiv and OpenAlex on loopback, answering in the shape of recorded replies with made-up content."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from kgbuild.services import web


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        parameters = dict(parse_qsl(address.query))
        server.requests.append((address.path, parameters, self.headers, len(self.path)))
        scripted = server.script.pop(0) if server.script else None
        if scripted == "drop":
            return
        status, body, *headers = scripted or server.answer(unquote(address.path), parameters)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for header in (("Content-Length", str(len(body))), *headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch, answer):
    """Replies in `script` go first; None there means the usual answer. Pauses are recorded, not slept."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.script, server.requests, server.pauses = answer, [], [], []
        for variable in ("KGBUILD_ARXIV_URL", "KGBUILD_OPENALEX_URL"):
            monkeypatch.setenv(variable, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("OPENALEX_API_KEY", raising=False)
        monkeypatch.setattr(web, "sleep", server.pauses.append)
        monkeypatch.setattr(web, "monotonic", lambda: sum(server.pauses))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def feed(ids, total, title="Moths &\n  Lamps"):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/{one}</id><title>{escape(title)}</title>"
        '<published>2019-05-13T08:18:33Z</published><category term="I.2.7"/><category term="cs.LG"/>'
        '<arxiv:primary_category term="cs.CV"/><author><name>Zoë Müller</name></author>'
        "<author><name>Ann Lee</name></author></entry>"
        for one in ids
    )
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{total}</opensearch:totalResults>{entries}</feed>"
    ).encode()


def work(number, title, doi=None, author="Ann Lee", date="2021-06-15"):
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": doi and f"https://doi.org/{doi}",
        "title": title,
        "publication_year": int(date[:4]),
        "publication_date": date,
        "ids": {"mag": str(number)},
        "primary_location": {"source": {"display_name": "Night Insects", "type": "journal"}},
        "authorships": [{"author": {"display_name": author}}],
        "cited_by_count": 12,
        "primary_topic": {"subfield": {"display_name": "Insect Science"}, "field": {"display_name": "Biology"}},
    }


def openalex_answer(works, path, parameters):
    if path != "/works":
        key = path.removeprefix("/works/").replace("mag:", "W").removeprefix("doi:")
        return next(((200, one) for one in works if key in (one["id"][21:], (one["doi"] or "")[16:])), (404, b"<html>"))
    if "search" in parameters:
        found = [one for one in works if parameters["search"].split()[0] in one["title"].lower()]
    else:
        found = [one for one in works if (one["doi"] or "")[16:] in parameters["filter"][4:].split("|")]
    start = int(parameters.get("cursor", "*").replace("*", "0"))
    end = start + int(parameters.get("per_page", 25))
    return 200, {"meta": {"count": len(found), "next_cursor": str(end)}, "results": found[start:end]}
