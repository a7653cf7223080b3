"""One entry of a reference list, as it is printed in any common style, to its title, authors, year and ids."""

import re

from kgbuild.extractors.identifiers import clean_doi, with_arxiv_id
from kgbuild.paper import Header, Reference

_LONGEST = 1500  # characters; what follows is not part of the entry
_LABEL = re.compile(r"^(?:\[[^\]]{1,80}\]|\(\d{1,3}\)|\d{1,3}\.(?!\d)|\d{1,3}(?= [^\W\d])|[A-Z]{2,5}\+?\d\d[a-z]? )\s*")
_YEAR = r"(?:19\d\d|20[0-4]\d)"
_LONE_YEAR = re.compile(rf"(?<![\w/–-])(?<!\d[.:])({_YEAR})[a-z]?(?![\w/–]|-\d|\.\d)")
_LINK = re.compile(r"https?: ?//\S+|\b10\.\d{4,9}/\S+|\b(?:accessed|retrieved)\b.{0,25}", re.IGNORECASE)
_YEAR_AFTER_AUTHORS = re.compile(rf"[,.]? \(({_YEAR})[a-z]?(?:, \w+)?\)[.,:]? |[,.] ({_YEAR})[a-z]?[.,:] ")
_EDITORS = re.compile(r"^\(?(?:editors?|[Ee]ds?\.)\)?[.,:]* ")
_QUOTED = re.compile(r"(?:“|\"|‘‘|``)(.{8,}?)[,.]?(?:”|\"|’’|'')")
_PARTICLES = {"van", "von", "de", "der", "den", "del", "della", "di", "da", "dos", "du", "la", "le", "ten", "ter"}
_LINKING_WORDS = {"and", "&", "et", "al", "others"}
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]?|(?<=-)[a-z]\.){1,4}")
_BREAK = re.compile(r"[.:,] ")
_BETWEEN_NAMES = re.compile(r"[,;]? (?:and|&) |[,;] ?")
_TITLE_END = re.compile(r"(?<!\bvs)\.(?: |$)|(?<=[?!]) (?=In\b|arXiv|CoRR)|, (?=[Ii]n:? [A-Z]|arXiv|\(?\d{4}\b)")


def printed_reference(text: str) -> Reference:
    """A leading "[3]" or "3." is ignored. What cannot be told is left empty."""
    text = _LABEL.sub("", " ".join(text[:_LONGEST].split()))
    authors, rest, year = _split_after_authors(text)
    rest = _EDITORS.sub("", rest)
    quoted = _QUOTED.match(rest)
    title = quoted[1] if quoted else _TITLE_END.split(rest, maxsplit=1)[0]
    arxiv = Header("")
    if named := re.search(r"arxiv|\babs/", text, re.IGNORECASE):
        arxiv = with_arxiv_id(arxiv, "arxiv " + text[named.start() :])
    if not year:
        years = _LONE_YEAR.findall(_LINK.sub(" ", rest.replace(title, " ", 1))) or _LONE_YEAR.findall(title)
        year = int(years[-1]) if years else arxiv.year
    return Reference(title.strip(" ,."), _surnames(authors), year, clean_doi(text), arxiv.arxiv_id)


def _split_after_authors(text: str) -> tuple[str, str, int | None]:
    """The authors, what follows them, and the year if it stands between the two."""
    end = _end_of_names(text)
    dated = _YEAR_AFTER_AUTHORS.search(text)
    if dated and dated.start() <= end + 2:
        return text[: dated.start()], text[dated.end() :], int(dated[1] or dated[2])
    if (
        (quoted := _QUOTED.search(text))
        and text[: quoted.start()].endswith(", ")
        and _are_all_names(text[: quoted.start()])
    ):
        end = quoted.start() - 2
    return text[:end], text[end:].lstrip(" .,:"), None


def _end_of_names(text: str) -> int:
    """The last break before which all words could be names."""
    end = start = 0
    for found in _BREAK.finditer(text):
        words = text[start : found.start()].split()
        if not _are_names(words):
            break
        end, start = found.start(), found.end()
        if found[0] == ": ":
            break
        last = words[-1] if words else ""
        if found[0] == ". " and _ends_the_list(text[:end], last, text[start:]):
            break
    bracketed = re.match(rf"([^.,:]{{0,40}}?) \({_YEAR}", text[start:])
    return start + bracketed.end(1) if bracketed and _are_names(bracketed[1].split()) else end


def _ends_the_list(names: str, last: str, rest: str) -> bool:
    """Whether a full stop closes the list, rather than an initial inside it."""
    if not re.fullmatch(r"(?:.*[.-])?[^\W\d]", last):
        return last not in ("Jr", "St")
    surname_first = re.match(r"(?:[a-z]+ )*[^\s.,]{2,}(?:,| [A-Z]{1,3}\b[^.])", names)
    return bool(surname_first) and not re.match(r"[^\W\d][.-]|and |& |et al", rest)


def _are_names(words: list[str]) -> bool:
    plain = [word.strip(".,;") for word in words]
    names = [word for word in plain if word not in _PARTICLES and word not in _LINKING_WORDS]
    most = 7 if "and" in plain or "&" in plain else 4
    return len(names) <= most and all(
        re.match(r"(?:d['’]|-)?[^\W\d_a-z]", word) and not re.search(r"\d", word) for word in names
    )


def _are_all_names(text: str) -> bool:
    return all(_are_names(part.split()) for part in text.split(","))


def _surnames(authors: str) -> tuple[str, ...]:
    authors = re.sub(r",? (?:et\.? al\.?|and others)|,? Jr\.?", "", authors)
    names = [name for part in _BETWEEN_NAMES.split(authors) if (name := part.strip(" ."))]
    if len(names) > 1 and len(_without_particles(names[0])) == 1 and not _INITIALS.fullmatch(names[1]):
        all_turned = all(len(_without_particles(name)) == 1 for name in names[2:3])
        names = names[::2] if all_turned else [names[0], *names[2:]]  # "Lee, Ann, Roe, Bo" or "Lee, Ann, Bo Roe"
    surnames = []
    for name in names:
        if not _INITIALS.fullmatch(name):
            words = [word for word in re.split(r"[ .]+", name) if word and not _INITIALS.fullmatch(word)]
            surnames += words[-1:]
    return tuple(surnames)


def _without_particles(name: str) -> list[str]:
    return [word for word in re.split(r"[ .]+", name) if word.lower() not in _PARTICLES]
