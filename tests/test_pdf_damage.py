from contextlib import suppress

import pytest
from builders import drafted
from hypothesis import given, settings
from hypothesis import strategies as st
from pdf_builder import BOLD, FILLER, ROMAN, Sheet, pdf, two_column_paper

from kgbuild.errors import PaperError
from kgbuild.extractors.pdf.document import MOST_PAGES
from kgbuild.extractors.pdf.reader import read_pdf
from kgbuild.paper import Source

WHOLE = pdf(*two_column_paper())
PIECES = ["Abstract", "References", "1 Introduction", "Table 1:", "Figure 2.", "[1] A. Lee 2011", "1", "*", "´", "a-"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(Sheet().picture(), Sheet().picture().put(300, 760, "2")), "a scan"),
        (pdf(Sheet().text(72, 100, FILLER), Sheet().picture(), Sheet().picture()), "a scan"),
        (pdf(*two_column_paper(), encrypted=True), "encrypted"),
        (WHOLE[:200], "damaged or cut off"),
        (b"", "damaged or cut off"),
        (pdf(Sheet()), "holds no text"),
        (pdf(Sheet().put(72, 100, "!#$ %&* +,- ./0 123")), "fonts do not say"),
        (pdf(*[Sheet()] * (MOST_PAGES + 1)), "501 pages, more than the limit of 500"),
    ],
    ids=["scan", "covered scan", "encrypted", "cut off", "empty", "blank", "no letters", "too long"],
)
def test_the_cause_is_named(content, cause):
    with pytest.raises(PaperError, match=cause):
        read_pdf(content)


def test_a_scanned_page_among_others_is_reported():
    assert read_pdf(pdf(*two_column_paper(), Sheet().picture())).warnings == [
        "pages left out as pictures without text: 4"
    ]


@settings(max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, len(WHOLE)), st.integers(0, 300), st.binary(max_size=8)), max_size=6))
def test_damaged_bytes_give_a_draft_or_a_named_error(edits):
    content = WHOLE
    for start, length, replacement in edits:
        content = content[:start] + replacement + content[start + length :]
    with suppress(PaperError):
        assert drafted(read_pdf(content)).source is Source.PDF


@settings(max_examples=200, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([-50, 72, 84, 320, 600]),
            st.integers(0, 20).map(lambda row: 100 + 6 * row),
            st.sampled_from([*PIECES, FILLER[:50]]),
            st.sampled_from([0, 6, 10, 12, 40]),
            st.sampled_from([ROMAN, BOLD]),
            st.booleans(),
        ),
        max_size=15,
    )
)
def test_any_arrangement_of_text_gives_a_draft_or_a_named_error(pieces):
    sheet = Sheet()
    for piece in pieces:
        sheet.put(*piece)
    with suppress(PaperError):
        assert drafted(read_pdf(pdf(sheet))).source is Source.PDF
