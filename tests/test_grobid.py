"""The GROBID adapter against a stand-in HTTP server that replays the documented answers. No real GROBID runs here."""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from builders import EXAMPLES, tei

import kgbuild
from kgbuild.errors import PaperError
from kgbuild.extractors import grobid
from kgbuild.extractors.grobid import Grobid

TEI = (EXAMPLES / "mothnet.tei.xml").read_text().replace("Ilse", "Ílse")
PDF = b"%PDF-1.4 made up"


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(*self.server.pages.get(self.path, (404, "")))

    def do_POST(self):
        self.server.posts.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        answer = self.server.answers[min(len(self.server.posts), len(self.server.answers)) - 1]
        if answer == "hang":
            self.server.closing.wait(10)
        elif answer != "drop":
            self.reply(*answer)

    def reply(self, status, text):
        self.send_response(status)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(grobid, "_PAUSE", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as stand_in:
        stand_in.url = f"http://127.0.0.1:{stand_in.server_port}"
        stand_in.pages = {"/api/isalive": (200, "true")}
        stand_in.answers, stand_in.posts, stand_in.closing = [(200, TEI)], [], threading.Event()
        threading.Thread(target=stand_in.serve_forever, args=(0.01,), daemon=True).start()
        yield stand_in
        stand_in.closing.set()
        stand_in.shutdown()


def test_the_request_turns_consolidation_off(server):
    assert Grobid(server.url + "/api/").tei(PDF) == TEI.encode()
    ((path, headers, body),) = server.posts
    assert (path, headers["Accept"]) == ("/api/processFulltextDocument", "application/xml")
    assert PDF in body
    assert re.search(rb'name="consolidateHeader"\r\n\r\n0\r\n', body)
    assert re.search(rb'name="consolidateCitations"\r\n\r\n0\r\n', body)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, ""), "no text"),
        ((204, ""), "no text"),
        ((400, "bad form"), "refused the request .HTTP 400: bad form"),
        ((500, "[NO_BLOCKS] empty"), "needs OCR"),
        ((500, "[BAD_INPUT_DATA] oops"), "damaged or encrypted"),
        ((500, "[TOO_MANY_BLOCKS] oops"), "too large"),
        ((500, "[TOO_MANY_TOKENS] oops"), "too large"),
        ((500, "[TIMEOUT] oops"), "ran out of time"),
        ((500, "[PDFALTO_CONVERSION_FAILURE] oops"), "could not convert"),
        ((500, "[PARSING_ERROR] oops"), "GROBID failed.*PARSING_ERROR"),
        ((500, "[TAGGING_ERROR] oops"), "GROBID failed.*TAGGING_ERROR"),
        ((500, "[GENERAL] oops"), "GROBID failed.*GENERAL"),
        ("hang", "no answer within"),
    ],
)
def test_a_final_answer_gives_its_true_cause_without_a_retry(server, monkeypatch, answer, cause):
    monkeypatch.setattr(grobid, "_TIMEOUT", 1 if answer == "hang" else 30)
    server.answers = [answer]
    with pytest.raises(PaperError, match=cause):
        Grobid(server.url).tei(PDF)
    assert len(server.posts) == 1


def test_a_busy_server_and_a_dropped_connection_are_retried(server):
    server.answers = [(503, ""), "drop", (200, TEI)]
    assert Grobid(server.url).tei(PDF) == TEI.encode()


@pytest.mark.parametrize(("answer", "cause"), [((503, ""), "was busy"), ("drop", "dropped or refused")])
def test_retries_are_bounded_and_a_stuck_server_is_given_up(server, answer, cause):
    server.answers = [answer]
    client = Grobid(server.url)
    for expected in (cause, cause, cause, "has stopped answering"):
        with pytest.raises(PaperError, match=expected):
            client.tei(PDF)
    assert len(server.posts) == 18


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({"/api/isalive": (200, "false")}, "not ready"),
        ({"/api/isalive": (503, "")}, "not ready"),
        ({"/api/health": (200, json.dumps({"ready": False, "initializationError": "no model"}))}, "no model"),
        ({"/api/isalive": (200, "<html>")}, "does not answer as GROBID"),
    ],
)
def test_nothing_is_sent_to_an_unfit_server(server, pages, cause):
    server.pages |= pages
    with pytest.raises(PaperError, match=cause):
        Grobid(server.url).tei(PDF)
    assert not server.posts


def test_an_absent_server_costs_only_the_pdfs_and_its_password_is_not_shown(server, papers, tmp_path):
    server.shutdown()
    server.server_close()
    (papers / "a.pdf").write_bytes(PDF)
    result = kgbuild.run(papers, tmp_path / "out", grobid=server.url.replace("//", "//me:secret@"))
    assert result.papers[0].reason.startswith(f"cannot reach GROBID at {server.url}")
    assert result.counts["papers"] == 4


def test_a_failure_is_retried_by_the_next_run_and_tei_is_cached(server, tmp_path):
    pdf, output = tmp_path / "1604.00001v2.PDF", tmp_path / "out"
    pdf.write_bytes(PDF)
    server.answers = [(500, "[GENERAL]"), (200, TEI)]
    assert kgbuild.run(pdf, output, grobid=server.url).papers[0].status == "failed"
    assert kgbuild.run(pdf, output).papers[0].status == "ok"
    assert kgbuild.run(pdf.rename(tmp_path / "renamed.pdf"), output).papers[0].status == "ok"
    assert len(server.posts) == 2
    assert kgbuild.query(output, "used-by-paper", {"paper": "mothnet"}).rows


def test_logging_is_left_alone(server):
    script = (
        "import logging, sys; from kgbuild.extractors.grobid import Grobid; Grobid(sys.argv[1]).tei(b'%PDF-');"
        "print(logging.root.level, logging.root.handlers)"
    )
    done = subprocess.run([sys.executable, "-c", script, server.url], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("30 []\n", "")


def test_no_text_is_reported_apart_from_no_methods(server, tmp_path):
    (tmp_path / "a.pdf").write_bytes(PDF)
    server.answers = [(204, ""), (200, tei("<div><p>Rain fell.</p></div>", title="").decode())]
    first, second = (kgbuild.run(tmp_path / "a.pdf", tmp_path / "out", grobid=server.url).papers[0] for _ in range(2))
    assert (first.status, first.reason) == ("failed", "GROBID found no text in the PDF")
    assert second.status == "ok"
    assert "no method or dataset" in second.warnings[-1]


def test_a_folder_is_sent_by_no_more_workers_than_asked_and_a_failure_costs_one_pdf(server, tmp_path, monkeypatch):
    folder = tmp_path / "pdfs"
    folder.mkdir()
    for number in range(5):
        (folder / f"{number}.pdf").write_bytes(PDF + bytes([number]))
    senders, send = set(), Grobid.tei
    monkeypatch.setattr(Grobid, "tei", lambda *arguments: senders.add(threading.get_ident()) or send(*arguments))
    server.answers = [(500, "[TIMEOUT]"), (200, TEI)]
    result = kgbuild.run(folder, tmp_path / "out", grobid=server.url, workers=2)
    assert 1 <= len(senders) <= 2
    assert (len(server.posts), [one.status for one in result.papers].count("failed")) == (5, 1)
