"""A running explorer over made-up papers."""

from contextlib import contextmanager
from dataclasses import replace

import lxml.html
import pytest
import requests
from builders import name, reading, written

from kgbuild.explorer.answers import QueryLimits
from kgbuild.explorer.server import running
from kgbuild.findings import Kind, Quote, Role
from kgbuild.roadmap.knowledge import Knowledge

MARKUP = '<img src=x onerror="document.title=1"> & </script>'
ODD_NAME = "<b>C#|A*</b>"


def _data(spelling):
    return name(spelling, kind=Kind.DATASET)


def _new(spelling, **more):
    return name(spelling, Role.INTRODUCED, **more)


_ODD = replace(name(ODD_NAME), quotes=(Quote("<i>Odd</i>", f"We run {ODD_NAME} on {MARKUP}."),))
READINGS = [
    reading(
        "Owls at Night",
        2016,
        _new("OwlNet", long_form="owl watching network"),
        _data("Nests"),
        arxiv_id="1601.00001",
        authors=("Ada Finch", "Bo Crane"),
    ),
    reading(
        "Kites over the Café",
        2018,
        _new("Kite"),
        name("OwlNet"),
        name("OwlNet-50"),
        _data("Nests"),
        compared=[(0, 1)],
        extends=[(0, 1)],
        doi="10.1000/kite#1",
    ),
    reading(
        "Swifts",
        2020,
        _new("Swift"),
        name("Kite"),
        name("OwlNet", Role.MENTIONED),
        _data("Eggs"),
        name("bird counting", kind=Kind.TASK),
        compared=[(0, 1)],
    ),
    reading(MARKUP, 2020, _ODD, _new("<u>Tern"), name("OwlNet-50"), name("Kite"), extends=[(1, 3)], file_name="odd"),
    reading("No date", None, name("Wren")),
]


def write(folder, readings=READINGS, corrections=()):
    folder.mkdir(exist_ok=True)
    return written(Knowledge.of(readings, corrections), folder)


class Site:
    def __init__(self, url):
        self.url = url.rstrip("/")

    def get(self, path, headers=None, **params):
        return requests.get(self.url + path, params=params, headers=headers, timeout=120)

    def page(self, path, status=200, **params):
        response = self.get(path, **params)
        assert response.status_code == status, response.text
        return lxml.html.document_fromstring(response.text or "<p></p>")


@contextmanager
def serving(folder, seconds=60, rows=1000):
    with running(folder, "127.0.0.1", 0, QueryLimits(seconds, rows)) as server:
        yield Site(server.url)


def texts(page, xpath):
    return [" ".join(found.text_content().split()) for found in page.xpath(xpath)]


@pytest.fixture(scope="session")
def birds(tmp_path_factory):
    return write(tmp_path_factory.mktemp("birds"))


@pytest.fixture(scope="module")
def site(birds):
    with serving(birds) as started:
        yield started
