"""The bibliographic parts of a JATS article: its front matter and its reference list."""

from kgbuild.extractors.identifiers import clean_doi, with_arxiv_id
from kgbuild.extractors.jats_text import plain
from kgbuild.extractors.printed_reference import printed_reference
from kgbuild.extractors.written_dates import year_and_day
from kgbuild.extractors.xml import Element, text_of
from kgbuild.paper import Header, Reference

_NOT_PUBLICATION = (
    "release",
    "nihms",
    "received",
    "created",
    "accepted",
    "update",
    "version",
    "retracted",
    "corrected",
)


def jats_header(article: Element) -> Header:
    meta = article.find("front/article-meta")
    if meta is None:
        return Header("")
    titles = (plain(meta.find(f"title-group/{tag}")) for tag in ("article-title", "subtitle"))
    names = (_person(one) for one in meta.iterfind("contrib-group/contrib") if _is_author(one))
    identifiers = {one.get("pub-id-type", "").lower(): text_of(one) for one in reversed(meta.findall("article-id"))}
    dates = [_date(one) for one in meta.iterfind("pub-date") if _is_publication(one)]
    # The first publication counts, with its day if any entry gives that.
    year, day = min(
        ((year, day) for year, day in dates if year), key=lambda d: (d[0], d[1] or "~"), default=(None, None)
    )
    header = Header(
        title=": ".join(filter(None, titles)),
        authors=tuple(filter(None, names)),
        year=year or year_and_day(text_of(meta.find("permissions/copyright-year")))[0],
        date=day,
        doi=clean_doi(identifiers.get("doi", "")),
    )
    return with_arxiv_id(header, identifiers.get("arxiv") or header.doi or "")


def jats_reference(entry: Element) -> Reference:
    """Tagged fields, and where there are none, what the printed words give."""
    words = " ".join(
        " ".join(str(piece) for child in entry if child.tag != "label" for piece in child.itertext()).split()
    )
    titles = (plain(entry.find(f".//{tag}")) for tag in ("article-title", "chapter-title", "data-title", "source"))
    title = next(filter(None, titles), "")
    editors = set(entry.iterfind(".//person-group[@person-group-type='editor']//surname"))
    surnames = tuple(text_of(one) for one in entry.iter("surname") if one not in editors)
    year = year_and_day(text_of(entry.find(".//year")))[0]
    printed = Reference("", (), None) if title and year else printed_reference(words)
    links = [value for link in entry.iter("ext-link", "uri") for value in map(str, link.attrib.values())]
    doi = clean_doi(" ".join([text_of(entry.find(".//pub-id[@pub-id-type='doi']")), *links, words]))
    arxiv = text_of(entry.find(".//pub-id[@pub-id-type='arxiv']"))
    arxiv = arxiv or " ".join(text for text in (*links, words) if "arxiv" in text.lower())
    arxiv_id = with_arxiv_id(Header(""), arxiv).arxiv_id
    return Reference(title or printed.title, surnames or printed.surnames, year or printed.year, doi, arxiv_id)


def _is_author(contributor: Element) -> bool:
    return contributor.get("contrib-type", "author").lower() == "author"


def _person(contributor: Element) -> str:
    for path in ("name", "name-alternatives/name", "string-name"):
        if (name := contributor.find(path)) is not None:
            return f"{text_of(name.find('given-names'))} {text_of(name.find('surname'))}".strip() or text_of(name)
    return " ".join((contributor.findtext("collab") or "").split())


def _is_publication(date: Element) -> bool:
    kind = date.get("pub-type", "") + date.get("date-type", "")
    return not any(word in kind for word in _NOT_PUBLICATION)


def _date(date: Element) -> tuple[int | None, str | None]:
    written = "-".join(text_of(date.find(tag)) for tag in ("year", "month", "day"))
    return year_and_day(written if date.find("year") is not None else date.get("iso-8601-date") or text_of(date))
