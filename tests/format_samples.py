"""One made-up paper in each format."""

import json

from kgbuild.extractors.formats import read_paper

TITLE = "Counting Moths with Wing Nets"
ABSTRACT = "We propose WingNet, a small counter of moths."
FIRST = "A. Lee and B. Kim. Lamps for moths. In Proc. Night, 2014."
SECOND = "C. Wu. Deep lamps. Night Letters, 2016."

JATS = f"""<?xml version="1.0"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS-archivearticle1.dtd">
<article><front><article-meta><article-id pub-id-type="doi">10.1000/Moth.1</article-id>
<title-group><article-title>{TITLE}<xref ref-type="fn" rid="n">*</xref></article-title></title-group>
<contrib-group>
<contrib contrib-type="author"><name><surname>Pellworth</surname><given-names>Rúna</given-names></name></contrib>
<contrib contrib-type="editor"><name><surname>Chief</surname></name></contrib></contrib-group>
<pub-date pub-type="ppub"><month>Jan-Feb</month><year>2019</year></pub-date>
<pub-date pub-type="epub"><day>8</day><month>12</month><year>2018</year></pub-date>
<abstract abstract-type="teaser"><p>Moths!</p></abstract><abstract><p>{ABSTRACT}</p></abstract>
</article-meta></front><body>
<sec><label>1</label><title>Introduction</title>
<p>We use LampNet [<xref ref-type="bibr" rid="r2">2</xref>] here.</p>
<p>Lamps help.<sup><xref ref-type="bibr" rid="r1">1</xref></sup> They glow at &alpha;&nbsp;=&nbsp;2.
<fig><caption><p>A moth.</p></caption><graphic xlink:href="a.png"/></fig></p></sec>
<sec><title>Results</title><sec><title>Models</title><p>It works.</p></sec>
<table-wrap><label>Table 1</label><caption><p>Scores.</p></caption><table>
<thead><tr><th rowspan="2">Model</th><th colspan="2">Moths</th></tr><tr><th>P</th><th>R</th></tr></thead>
<tbody><tr><td>LampNet<sup><xref ref-type="bibr" rid="r2">2</xref></sup></td><td>71.0</td><td>72.5</td></tr></tbody>
</table></table-wrap></sec></body>
<back><ack><p>Thanks to all.</p></ack><app-group><app><title>Proofs</title><p>All is proven.</p></app></app-group>
<fn-group><fn id="n"><label>*</label><p>Only at night.</p></fn></fn-group><ref-list>
<ref id="r1"><label>1</label><mixed-citation>{FIRST}</mixed-citation></ref>
<ref id="r2"><element-citation><name><surname>Wu</surname></name><article-title>Deep lamps</article-title>
<year>2016</year></element-citation></ref></ref-list></back>
<sub-article><body><p>The reviewer objects.</p></body></sub-article></article>
"""

HTML_TABLE = (
    '<table><tr><th rowspan="2">Model</th><th colspan="2">Moths</th></tr><tr><th>P</th><th>R</th></tr>'
    "<tr><td>LampNet [2]</td><td>71.0</td><td>72.5</td></tr></table>"
)
PIPE_TABLE = "| Model | Moths | Moths |\n|---|---|---|\n| Model | P | R |\n| LampNet [2] | **71.0** | 72.5 |"

MARKDOWN = f"""# {TITLE}

Rúna Pellworth<sup>1</sup>, Night University

## Abstract

{ABSTRACT}

## 1 Introduction

We use *LampNet* [2]
here.[^a]

[^a]: Only at night.

![](moth.png)

Figure 1: A moth.

## 2 Results

It works.

Table 1: Scores.

{PIPE_TABLE}

## Acknowledgements

Thanks to all.

## References

- [1] {FIRST}
- [2] {SECOND}

## A Proofs

All is proven.
"""

TEXT = f"""arXiv:1812.00001v2 [cs.CV] 3 Jan 2019
Counting Moths with
Wing Nets
Rúna Pellworth
Night University
Abstract
{ABSTRACT}
1 Introduction
We use LampNet [2] here. It is the ﬁrst coun-
ter that we tried on moths, and we found it good.

Figure 1: A moth.

2 Results
It works.
Table 1: Scores.
LampNet [2] 71.0 72.5
WingNet 81.0 82.5
7
Acknowledgements
Thanks to all.
References
[1] {FIRST}
[2] C. Wu. Deep lamps. Night
Letters, 2016.
A Proofs
All is proven.
"""

PARSE = {
    "abstract": [{"text": ABSTRACT}],
    "body_text": [
        {
            "section": "Introduction",
            "sec_num": "1",
            "text": "We use LampNet [2] here.",
            "cite_spans": [{"start": 15, "end": 18, "text": "[2]", "ref_id": "BIBREF1"}],
        },
        {"section": "2 Results", "text": "It works."},
    ],
    "back_matter": [
        {"section": "Acknowledgements", "text": "Thanks to all."},
        {"section": "annex", "text": "All is proven."},
    ],
    "bib_entries": {
        "BIBREF1": {"title": "Deep lamps", "authors": [{"last": "Wu"}], "year": 2016},
        "BIBREF0": {"title": "Lamps for moths", "authors": [{"last": "Lee"}, {"last": "Kim"}], "year": "2014"},
    },
    "ref_entries": {
        "FIGREF0": {"text": "A moth.", "type": "figure"},
        "TABREF0": {"text": "Scores.", "type_str": "table", "num": "1", "content": HTML_TABLE},
    },
}
FIELDS = {"title": TITLE, "authors": [{"first": "Rúna", "middle": [], "last": "Pellworth"}], "year": "2018"}
DOC2JSON = json.dumps(FIELDS | {"pdf_parse": PARSE}, ensure_ascii=False, indent=1)


def _docling():
    texts = [
        ("page_header", "arXiv:1812.00001v2  [cs.CV]  3 Jan 2019"),
        ("section_header", TITLE),
        ("text", "Rúna Pellworth Night University"),
        ("text", f"Abstract. {ABSTRACT}"),
        ("section_header", "1 Introduction"),
        ("text", "We use LampNet [2] here."),
        ("footnote", "Only at night."),
        ("section_header", "2 Results"),
        ("text", "It"),
        ("page_footer", "7"),
        ("text", "works."),
        ("section_header", "References"),
        ("list_item", f"[2] {SECOND}"),
        ("list_item", f"[1] {FIRST}"),
        ("section_header", "A Proofs"),
        ("text", "All is proven."),
        ("caption", "Figure 1: A moth."),
        ("text", "Thanks to all."),  # inside the picture
        ("caption", "Table 1: Scores."),
    ]
    cells = [("Model", 0, 0, 1), ("Moths", 0, 1, 2), ("P", 1, 1, 1), ("R", 1, 2, 1)]
    cells += [("LampNet [2]", 2, 0, 1), ("71.0", 2, 1, 1), ("72.5", 2, 2, 1)]
    keys = ("text", "start_row_offset_idx", "start_col_offset_idx", "col_span")

    def at(*paths):
        return [{"$ref": f"#/{path}"} for path in paths]

    data = {"table_cells": [dict(zip(keys, cell, strict=True)) for cell in cells]}
    return {
        "schema_name": "DoclingDocument",
        "body": {"children": at(*(f"texts/{place}" for place in range(16)), "pictures/0", "tables/0", "groups/0")},
        "groups": [{"label": "list", "children": at("groups/0")}],
        "texts": [{"label": label, "text": text} for label, text in texts],
        "pictures": [{"label": "picture", "captions": at("texts/16"), "children": at("texts/16", "texts/17")}],
        "tables": [{"label": "table", "captions": at("texts/18"), "data": data}],
    }


DOCLING = json.dumps(_docling(), ensure_ascii=False, indent=1)
SAMPLES = {"jats": JATS, "s2orc": DOC2JSON, "docling": DOCLING, "markdown": MARKDOWN, "text": TEXT}


def read(text, file_name="paper.txt"):
    return read_paper(text.encode(), file_name)


def texts(paper, part):
    return [one.text for one in paper.passages if one.part == part and one.form not in ("heading", "row")]


def grid(paper):
    rows = [one for one in paper.passages if one.cells]
    return [[(row.text[cell.start : cell.end], cell.column, cell.width) for cell in row.cells] for row in rows]
