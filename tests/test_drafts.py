from builders import drafted

from kgbuild.extractors.draft import Cite, Draft, Section, Table
from kgbuild.paper import Form, Header, Part, Reference, Source


def test_a_draft_keeps_all_that_it_holds_on_its_way_through_tei():
    header = Header("A <b> & c", ("Ada Lovelace",), 2017, "2017-04-02", "1704.00028", 3, "10.1000/x")
    works = [
        Reference("First", ("Lee",), 2014, "10.1000/y"),
        Reference("Second", ("Wu", "Li"), 2015, None, "1511.06434"),
    ]
    paper = drafted(
        Draft(
            Source.JATS,
            header,
            ["In short.\x00"],
            [
                Section("Results", "4", [["We use GAN ", Cite("Lee", 0), " here."]]),
                Section("Proofs", "A", ["QED."], True),
            ],
            [Table("Table 2", "Scores.", [[("DCGAN [2]", 2), ("6.1", 1)]])],
            ["A figure."],
            ["A note."],
            works,
            ["page 3 is a picture"],
        )
    )
    assert (paper.header, paper.references, paper.source) == (header, tuple(works), Source.JATS)
    assert paper.warnings[0] == "page 3 is a picture"
    by_text = {passage.text: passage for passage in paper.passages}
    assert [mark.year for mark in by_text["We use GAN Lee here."].citations] == [2014]
    row = by_text["DCGAN [2] 6.1"]
    assert (row.form, row.section, row.cells[1].column, row.citations[0].year) == (Form.ROW, "Table 2", 2, 2015)
    parts = [by_text[text].part for text in ("In short.", "Results", "QED.", "A figure.", "A note.")]
    assert parts == [Part.ABSTRACT, Part.EXPERIMENTS, Part.APPENDIX, Part.FIGURE, Part.FOOTNOTE]
