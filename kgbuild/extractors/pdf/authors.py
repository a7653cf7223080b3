"""The authors' names, out of a byline that also holds affiliations and addresses."""

import re

from kgbuild.extractors.pdf.page import Line, Word

_INSTITUTION = re.compile(
    r"univ|institut|depart|dept|school|college|facult|laborator|\blabs?\b|research|cent(?:er|re)\b|academy|scien|technolog"
    r"|engineering|\b(?:inc|ltd|corp|corporation|group|team|member|fellow|anonymous|authors?)\b|intelligence|comput|google|@",
    re.IGNORECASE,
)
_NAME_PART = re.compile(r"[^\W\d_a-z](?:[^\W\d_]|[.'-])*|v[ao]n|de[nrl]?|d[aiou]s?|l[ae]")
_MARKS = re.compile(r"[\d*†‡§¶⋆♯♭♮♦♣♠♥]+")


def authors_in(lines: list[Line]) -> tuple[str, ...]:
    """Names in the type of the first one. `lines` lie between the title and the abstract."""
    named: dict[Line, list[str]] = {}
    for line in lines:
        parts = _parts(line)
        names = [part for part in parts if _is_a_name(part)]
        first = next(iter(named), line)
        if not names or abs(_type_of(line).size - _type_of(first).size) > 0.5:
            continue
        is_alike = _type_of(line).font == _type_of(first).font
        is_a_list = len(names) == len(parts) > 1 and any(
            line.is_under(other, 1.6) for other in named if other.text[-1] == ","
        )
        if abs(line.baseline - first.baseline) < 2:
            is_author = is_alike
        elif len(names) < len(parts) and any(_INSTITUTION.search(part) for part in parts):
            is_author = False
        else:
            is_author = is_a_list or (
                is_alike and (_type_of(line).font.bold or not _is_in_an_address(line, lines, named))
            )
        if is_author:
            named[line] = names
    return tuple(dict.fromkeys(name for names in named.values() for name in names))


def _type_of(line: Line) -> Word:
    """An e-mail address may have more letters than the name before it."""
    return next((word for word in line.words if word.text[0].isalpha()), line.words[0])


def _is_in_an_address(line: Line, lines: list[Line], named: dict[Line, list[str]]) -> bool:
    """Capitalised words directly under an affiliation or a lone name are more likely a place or a firm."""
    above = [
        other for other in lines if line.is_under(other, 1.5) and ("@" not in other.text or other.font == line.font)
    ]
    return any(len(named.get(other, ())) < 2 and not ("@" in line.text and other in named) for other in above)


def _parts(line: Line) -> list[str]:
    def shown(word: Word, gap: float) -> str:
        is_mark = word.size < 0.85 * _type_of(line).size and word.baseline < line.baseline - 1
        return "," if is_mark else ", " * (gap > 0.7 * line.size) + word.text

    text = " ".join(map(shown, line.words, [0, *line.gaps]))
    text = re.sub(r"\([^)]*\)|(?:(?:Senior|Student|Life) )?(?:Member|Fellow) ?, IEEE|\S*@\S*", ",", text)
    return [name for part in re.split(r"[,;&·•]|\b(?:and|AND)\b", _MARKS.sub(",", text)) if (name := part.strip())]


def _is_a_name(text: str) -> bool:
    words = text.split()
    if not 2 <= len(words) <= 5 or len(text) > 45 or _INSTITUTION.search(text):
        return False
    return all(len(word) < 22 and _NAME_PART.fullmatch(word) for word in words)
