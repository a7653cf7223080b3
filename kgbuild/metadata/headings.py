"""The names that spreadsheets and BibTeX give to each fact, the most exact first."""

import re

from kgbuild.linking.likeness import title_key

HEADINGS = {
    "file": "file, file name, files, file attachments, attachment, attachments, pdf, pdf file, pdf name, tei, "
    "source file, file path, path, datei, dateiname, fichier, archivo",
    "title": "title, paper title, article title, document title, item title, original title, display name, paper, "
    "titel, titre, titulo",
    "authors": "authors, author, author full names, author names, author name, creator, creators, autor, autoren, "
    "auteur, auteurs, autores",
    "year": "year, publication year, pub year, year published, published year, year of publication, yr, py, jahr, "
    "annee, ano",
    "date": "date, publication date, pub date, date published, published date, published, issued, datum",
    "DOI": "doi, item doi, doi link, doi url",
    "arXiv id": "arxiv id, arxiv, arxiv number, arxiv no, arxiv identifier, arxiv url, arxiv link",
    "id": "id, identifier, paper id",
    "url": "url, link",
    "note": "extra, note",
    "type": "item type, entry type, document type, publication type, venue type, type",
    "journal": "journal, journal title, journal name, zeitschrift",
    "conference": "conference, conference name, conference series, conference title",
    "venue": "venue, venue name, publication title, source title, published in, journal/conference, "
    "conference/journal, publication",
    "booktitle": "book title",
    "field": "field, fields, field of study, fields of study, research field, research area, research areas, "
    "discipline, subject, subject area, topic, topics, category, categories, primary class, fachgebiet",
    "citation count": "citation count, citations, cited by, cited by count, times cited, cites, num citations",
    "MAG id": "mag id, mag, makg id, makg, mag paper id, ids mag",
    "OpenAlex id": "openalex id, openalex, openalex work id, semopenalex, ids openalex",
}

_MEANINGS = {
    title_key(spelling): (fact, rank)
    for fact, spellings in HEADINGS.items()
    for rank, spelling in enumerate(spellings.split(","))
}


def meaning(heading: str) -> tuple[str, int] | None:
    """The fact and how exactly the heading names it. Case, punctuation and a remark in brackets do not count."""
    return _MEANINGS.get(title_key(heading)) or _MEANINGS.get(title_key(re.sub(r"[(\[].*", "", heading)))
