"""Single values, as people type them and as spreadsheets mangle them. None means unreadable."""

import datetime
import re
import unicodedata
from contextlib import suppress
from urllib.parse import unquote

from kgbuild.extractors.identifiers import clean_doi
from kgbuild.paper import Venue

ARXIV_DOI = "10.48550/arxiv."

_NOTHING = re.compile(r"(?i)\W*(n/?a|n\.[ad]|null|none|nan|unknown|tbd)?\W*")
_MARKUP = re.compile("[\ufeff\u200b]|</?(?:[ibu]|em|su[bp]|scp?|inf|span)(?: (?:class|style)=[^<>]*)?>")  # as in Zotero
_ARXIV_ID = re.compile(
    r"(?i)(?:arxiv[:. ]*|(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|html)/)?"
    r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v(\d{1,3}))?(?:\.pdf|/| ?\[.*\])?",
    re.ASCII,
)
_DAY_FORMS = ("%Y %m %d", "%Y%m%d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_SUFFIX = re.compile(r"[JS]r\.?|I{2,3}")
_PREPRINT_SERVER = re.compile(r"(?i)arxiv|\bcorr\b|biorxiv|medrxiv|\bpreprints?\b")
_MEETING = re.compile(r"(?i)\bconf(erence|\b)|workshop|symposium|congress|meeting|^advances in neural")
_PERIODICAL = re.compile(r"(?i)journal|\btrans(actions|\b)|letters")
_MEETING_ACRONYM = re.compile(r"(?![JT])[A-Z][a-z]*[A-Z][A-Za-z-]*[A-Z]\W*\d*")  # ICML, NeurIPS 2019; not JMLR or TPAMI


def tidy(cell: str) -> str:
    """Empty for the ways of writing "no value". Drops the marks by which a spreadsheet keeps a cell as text."""
    text = " ".join(
        re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", " ", _MARKUP.sub("", unicodedata.normalize("NFC", cell))).split()
    )
    text = re.sub(r"^'(?=[=+@-]|[\d.]+$)", "", re.sub(r'^="(.*)"$', r"\1", text))
    return "" if len(text) < 20 and _NOTHING.fullmatch(text) else text


def year_and_day(text: str) -> tuple[int, str | None] | None:
    """No day where it is ambiguous, as in 01/02/2024."""
    if re.fullmatch(r"[2-6][0-9]{4}", text):  # a spreadsheet's number of the day
        text = (datetime.date(1899, 12, 30) + datetime.timedelta(int(text))).isoformat()
    bare = re.sub(r"[T ]\d\d?:\d\d.*|(?<=\d)(st|nd|rd|th)\b", "", text)
    days = set()
    for form in () if len(bare) < 8 else _DAY_FORMS:
        with suppress(ValueError):
            days.add(datetime.datetime.strptime(" ".join(re.findall(r"\w+", bare)), form).date())
    if len(days) == 1 and 1600 <= (day := days.pop()).year < 2100:
        return day.year, day.isoformat()
    year = re.search(r"(?<!\d)(1[6-9]|20)\d\d(?!\d)", str(count(text) or text), re.ASCII)
    return (int(year[0]), None) if year else None


def count(text: str) -> int | None:
    whole = re.fullmatch(r"\+?(\d{1,15}|\d{1,3}(?:[,.'’ ]\d{3}){1,4})(?:[.,]00?)?", text)
    return int(re.sub(r"\D", "", whole[1])) if whole else None


def doi(text: str) -> str | None:
    return clean_doi(unquote(text) if "doi.org/" in text else text.replace("\\_", "_"))


def doi_mention(text: str) -> str | None:
    return doi(text) if re.match(r"(?i)\s*(doi:|10\.|https?://(dx\.)?doi\.org/)", text) else None


def arxiv_id(text: str) -> tuple[str, int | None] | None:
    """The id and version, if the text is nothing else."""
    found = _ARXIV_ID.fullmatch(text)
    if not found:
        return None
    identifier = re.sub(r"\.[a-z]+/", "/", found[1].lower())
    if "/" not in identifier and len(identifier) != (10 if identifier >= "15" else 9):
        return None
    return identifier, int(found[2]) if found[2] else None


def arxiv_number(text: str) -> tuple[str, int | None] | None:
    """A spreadsheet takes an id for a number, and drops its zeros at both ends."""
    if number := re.fullmatch(r"(\d{3,4})[.,](\d{1,5})", text):
        month = number[1].zfill(4)
        text = f"{month}.{number[2].ljust(5 if month >= '15' else 4, '0')}"
    return arxiv_id(text) or arxiv_mention(text)


def arxiv_mention(text: str) -> tuple[str, int | None] | None:
    found = re.search(r"(?i)(?:arxiv(?: id)?[:. ]+|arxiv\.org/\w+/|\babs/)([a-z.-]+/\d{7}|\d{4}\.\d+)(v\d+)?", text)
    return arxiv_id(found[1] + (found[2] or "")) if found else None


def mag_id(text: str) -> str | None:
    number = count(re.sub(r"(?i)^mag: ?|^https?://(makg\.org|ma-graph\.org|mag\.graph)/entity/", "", text))
    return str(number) if number else None


def openalex_id(text: str) -> str | None:
    found = re.fullmatch(r"(?i)(?:.*openalex\.org/(?:works?/)?|openalex: ?)?W([0-9]{1,15})", text)
    return f"W{found[1]}" if found else None


def openalex_mention(text: str) -> str | None:
    return openalex_id(text) if "openalex" in text.lower() else None


def person(name: str) -> str:
    """Turns "Lee, Ann" round."""
    last, *rest = [part.strip() for part in name.split(",")]
    suffixes = [part for part in rest if _SUFFIX.fullmatch(part)]
    return " ".join(filter(None, [*(part for part in rest if part not in suffixes), last, *suffixes]))


def people(cell: str) -> list[str]:
    cell = re.sub(r",? et al\.?$| \(\d+\)", "", tidy(cell.strip().replace("\n", ";")))
    if re.search("[;|]", cell):
        return [person(name) for name in re.split("[;|]", cell)]
    names = []
    for stretch in re.split(r",? (?:and|&) ", cell):
        parts = [part.strip() for part in stretch.split(",") if part.strip() and not _SUFFIX.fullmatch(part.strip())]
        pairs = list(zip(parts[::2], parts[1::2], strict=False))
        if len(parts) % 2 == 0 and all(_is_one_person(*pair, alone=len(pairs) == 1) for pair in pairs):
            names += [person(stretch)] if len(pairs) == 1 else [f"{first} {last}" for last, first in pairs]
        else:
            names += parts
    return names


def _is_one_person(last: str, first: str, *, alone: bool) -> bool:
    is_initials = bool(re.fullmatch(r"(\w\.[ -]?)+", first))
    return is_initials or (alone and (" " not in last or " " not in first or last[0].islower()))


def venue(name: str, item_type: str, heading: str = "venue") -> Venue | None:
    """The item's type says what sort of venue it is; else the heading; else the name."""
    if not re.search(r"[^\W_]", name) or _PREPRINT_SERVER.search(name):
        return None
    if re.search(r"(?i)conf|proceedings|cpaper", item_type):
        return Venue(name, True)
    if re.search(r"(?i)jour|article", item_type):
        return Venue(name, heading == "conference")
    if heading in ("journal", "conference"):
        return Venue(name, heading == "conference")
    if not _PERIODICAL.search(name) and (_MEETING.search(name) or _MEETING_ACRONYM.fullmatch(name)):
        return Venue(name, True)
    is_neither = heading == "booktitle" or re.search(r"(?i)book|chap|thes|report|rprt|web|elec|repos", item_type)
    return None if is_neither else Venue(name, False)
