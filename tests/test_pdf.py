import pytest
from builders import drafted
from pdf_builder import BOLD, FILLER, Sheet, opening, pdf, two_column_paper

from kgbuild.extractors.pdf.reader import read_pdf
from kgbuild.paper import Form, Header, Part, Reference, Source

TITLE = "OwlNet: Sorting Pellets in the Dark"


@pytest.fixture(scope="module")
def paper():
    return drafted(read_pdf(pdf(*two_column_paper())))


def texts(paper, form=Form.SENTENCE):
    return [passage.text for passage in paper.passages if passage.form is form]


def with_body(*lines):
    sheet = opening().put(72, 280, "1 Introduction", 12, BOLD).text(72, 300, FILLER * 2, letters=110)
    return sheet.lines(72, 370, lines)


def read(*sheets):
    return drafted(read_pdf(pdf(*sheets)))


def test_header_takes_the_year_of_the_id_not_of_the_stamp(paper):
    assert paper.header == Header(TITLE, ("Ann Lee", "Bo K. van Roe"), 2016, None, "1612.01234", 2)
    assert (paper.source, paper.warnings) == (Source.PDF, ())


def test_headings_and_parts(paper):
    headings = [(one.text, one.part) for one in paper.passages if one.form is Form.HEADING]
    assert headings == [
        ("Introduction", Part.INTRODUCTION),
        ("Experiments", Part.EXPERIMENTS),
        ("Errors", Part.EXPERIMENTS),
        ("A Further Heaps", Part.APPENDIX),
    ]


def test_sentences_hold_the_running_text_and_nothing_else(paper):
    filler = {sentence + "." for sentence in FILLER.split(". ")}
    assert [(one.text, one.part) for one in paper.passages if one.form is Form.SENTENCE and one.text not in filler] == [
        ("We present OwlNet, which sorts pellets in the dark.", Part.ABSTRACT),
        ("It is quicker than sorting by day.", Part.ABSTRACT),
        ("We train on the Pellets corpus [2] as others do [1,2].", Part.INTRODUCTION),
        ("This sentence runs from the left column into the right one.", Part.INTRODUCTION),
        ("The code is kept in a hollow oak.", Part.FOOTNOTE),
    ]


def test_order_of_drawing_does_not_matter(paper):
    first, *rest = two_column_paper()
    right = [text for text in first.drawn if " 1 320 " in text]
    first.drawn = right + [text for text in first.drawn if text not in right]
    assert read(first, *rest).passages == paper.passages


def test_columns_drawn_line_by_line_across_the_page():
    sheet = opening().put(72, 280, "1 Introduction", 12, BOLD)
    for row in range(14):
        sheet.put(72, 300 + 12 * row, f"The left column goes on with its own line number {row}.")
        sheet.put(320, 300 + 12 * row, f"The right column goes on with its own line number {row}.")
    assert [text.split()[1] for text in texts(read(sheet))[2:]] == ["left"] * 14 + ["right"] * 14


def test_captions_and_cells(paper):
    assert texts(paper, Form.CAPTION) == ["An owl at work.", "Accuracy on Pellets."]
    rows = [one for one in paper.passages if one.form is Form.ROW]
    assert [[(row.text[cell.start : cell.end], cell.column, cell.width) for cell in row.cells] for row in rows] == [
        [("Accuracy of sorting", 1, 2)],
        [("Model", 0, 1), ("Day", 1, 1), ("Night", 2, 1)],
        [("Crow Net [1]", 0, 1), ("71.5", 1, 1), ("60.2", 2, 1)],
        [("OwlNet", 0, 1), ("88.0", 2, 1)],
    ]
    assert [mark.year for mark in rows[2].citations] == [2014]


def test_stacked_tables_keep_their_own_captions():
    sheet = with_body()
    for y, number, name in ((400, 1, "CrowNet"), (460, 2, "OwlNet")):
        sheet.grid([72, 200], y, [["Model", "Score"], [name, "1.5"]]).put(72, y + 35, f"Table {number}: Scores.")
    assert [(table.label, table.rows[1][0][0]) for table in read_pdf(pdf(sheet)).tables] == [
        ("Table 1", "CrowNet"),
        ("Table 2", "OwlNet"),
    ]


def test_a_sentence_that_names_a_table_is_no_caption():
    draft = read_pdf(pdf(with_body("The scores of all the owls are shown in", "Table 2. They are all very good.")))
    assert draft.tables == []
    assert "The scores of all the owls are shown in Table 2." in texts(drafted(draft))


def test_numbered_references_and_their_marks(paper):
    assert paper.references == (
        Reference("Counting with crows", ("Dam", "Fox"), 2014),
        Reference("A corpus of pellets", ("Hare",), 2015, None, "1501.00001"),
    )
    sentence = next(one for one in paper.passages if one.text.startswith("We train"))
    assert [(mark.reference, mark.year) for mark in sentence.citations] == [(1, 2015), (0, 2014), (1, 2015)]


def test_a_missing_number_does_not_shift_the_list():
    sheet = with_body("We follow the work on pellets [3] in all things.").put(72, 420, "References", 12, BOLD)
    paper = read(sheet.lines(72, 440, ["[1] C. Dam. Crows. Birds, 2014.", "[3] E. Hare. Pellets. Birds, 2011."]))
    assert [mark.year for one in paper.passages for mark in one.citations] == [2011]


def test_author_year_references_and_their_marks():
    sheet = with_body("We follow McFox et al. (2014b) and older work (Dam and Roe, 2011).")
    sheet.put(72, 420, "References", 12, BOLD)
    entries = ["Cy Dam and Bo Roe. 2011.", "Di McFox, Al Ng, and Jo Li. 2014a.", "Di McFox, Al Ng, and Jo Li. 2014b."]
    for index, (start, title) in enumerate(zip(entries, ("Heaps", "Crows", "More crows"), strict=True)):
        sheet.put(72, 440 + 24 * index, start).put(84, 452 + 24 * index, f"{title}. In Birds.")
    paper = read(sheet)
    cited = [paper.references[mark.reference].title for one in paper.passages for mark in one.citations]
    assert cited == ["More crows", "Heaps"]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("classi-", "ﬁer", "classifier"),
        ("Owl-", "Net", "OwlNet"),  # as the title spells it
        ("Tree-", "LSTM", "Tree-LSTM"),
        ("ResNet-", "50", "ResNet-50"),
        ("night-", "work", "night-work"),
        ("pre-", "and post-sorter", "pre- and post-sorter"),
        ("Dollár", "ﬂock", "Dollár flock"),
    ],
)
def test_line_ends_and_ligatures(end, start, joined):
    paper = read(with_body(f"In all that follows we use the {end}", f"{start} for each of the heaps."))
    assert texts(paper)[-1] == f"In all that follows we use the {joined} for each of the heaps."


def test_a_loose_accent_finds_its_letter():
    sheet = with_body("Rene sorted all of the heaps for us.").put(88.5, 370, "´")
    assert texts(read(sheet))[-1] == "René sorted all of the heaps for us."


def test_a_drop_capital_joins_its_word():
    sheet = (
        with_body()
        .put(72, 392, "O", 28)
        .lines(93, 380, ["WLS sort all of the heaps that they can find in the", "barn."])
    )
    assert texts(read(sheet))[-1] == "OWLS sort all of the heaps that they can find in the barn."


def test_keywords_beside_the_abstract_stay_out_of_it():
    sheet = Sheet().put(72, 90, TITLE, 17).put(200, 200, "a b s t r a c t").text(200, 218, FILLER * 2, letters=80)
    sheet.lines(72, 224, ["Keywords:", "Owls"], 7).put(72, 320, "1 Introduction", 12, BOLD).text(72, 340, FILLER * 5)
    assert " ".join(one.text for one in read(sheet).passages if one.part is Part.ABSTRACT) == (FILLER * 2).strip()


def test_line_numbers_are_dropped():
    sheet = with_body()
    for row in range(20):
        sheet.put(40, 300 + 12 * row, f"{row + 1:03}")
    assert texts(read(sheet)) == texts(read(with_body()))


def test_a_table_on_its_side():
    sheet = Sheet().put(100, 600, "Table 1: Scores of all the owls.", turned=True)
    for x, (name, score) in ((125, ("Model", "Score")), (138, ("OwlNet", "88.0"))):
        sheet.put(x, 600, name, turned=True).put(x, 500, score, turned=True)
    assert texts(read(with_body(), sheet), Form.ROW) == ["Model Score", "OwlNet 88.0"]


def test_year_and_doi_come_from_the_margins_not_from_the_text():
    sheet = with_body("It was published in 1999 by others, see doi:10.1000/other and arXiv:1501.00001 for it.")
    assert read(sheet).header == Header(TITLE, ("Ann Lee", "Bo K. van Roe"))
    sheet.put(72, 50, "Journal of Owls 12 (2011) 1-9", 20).put(72, 740, "doi:10.1000/owls.7", 8)
    header = read(sheet).header
    assert (header.title, header.year, header.doi) == (TITLE, 2011, "10.1000/owls.7")


def test_a_cover_sheet_is_skipped(paper):
    cover = Sheet().put(72, 100, "Barn University Repository", 24).put(72, 200, "To cite this version: ask the owl.")
    assert read(cover, *two_column_paper()) == paper


def test_slides_do_not_pass_for_the_paper():
    first = (
        Sheet(720, 540).put(60, 200, TITLE, 36).put(60, 300, "Ann Lee, Bo Roe", 24).put(60, 400, "doi:10.1000/a", 24)
    )
    paper = read(first, Sheet(720, 540).put(60, 100, "Owls sort well", 24))
    assert paper.header == Header(TITLE)
    assert "slides" in paper.warnings[0]


def test_samples_that_bear_another_title_or_a_cover(shared):
    folder = shared / "data" / "papers" / "formats" / "odd-pdf"
    notes, covered, slides = (read_pdf(file.read_bytes()).header for file in sorted(folder.glob("*.pdf")))
    assert (len(notes.authors), notes.arxiv_id, slides.authors, slides.arxiv_id) == (1, None, (), None)
    assert (len(covered.authors), covered.arxiv_id) == (5, "1512.02325")
