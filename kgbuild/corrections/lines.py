"""The corrections file: one correction a line, its fields separated by bars, or as a spreadsheet saves them."""

import csv
import re
from dataclasses import dataclass
from difflib import get_close_matches

from kgbuild.errors import UsageError
from kgbuild.findings import Kind, Role
from kgbuild.names import spelling_key

ABSENT = "absent"

_FORMS = {
    "merge": ("NAME", "INTO"),
    "split": ("NAME", "NEW NAME"),  # then any number of papers
    "rename": ("NAME", "NEW NAME"),
    "retype": ("NAME", "TYPE"),
    "date": ("NAME", "YEAR"),
    "drop": ("NAME",),
    "detach": ("NAME",),
    "claim": ("PAPER", "ROLE", "NAME"),
    "uncompare": ("NAME", "OTHER"),
    "unextend": ("NAME", "OTHER"),
}
_CHOICES = {"TYPE": [str(kind) for kind in Kind if kind is not Kind.OTHER], "ROLE": [*map(str, Role), ABSENT]}


@dataclass(frozen=True)
class Correction:
    place: str  # the file and line
    action: str
    fields: tuple[str, ...]


def parse(text: str, file_name: str) -> list[Correction]:
    corrections = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = re.sub(r"(?:^|\s)#(?:\s.*|$)|^\s*#.*", "", line.replace("\ufeff", "").replace("\x1a", ""))
        # A spreadsheet saves commas or semicolons, which only count if one follows the first word.
        saved = re.match(r'\s*"?[A-Za-z]* *"? *([,;])', line)
        cells = (
            next(csv.reader([line], delimiter=saved[1], skipinitialspace=True)) if saved else re.split(r"[|\t]", line)
        )
        fields = [" ".join(cell.split()).strip('"“” ') for cell in cells]
        if given := [field for field in fields if field]:
            corrections.append(_correction(f"{file_name}, line {number}", given[0].lower(), given[1:]))
    return corrections


def _correction(place: str, action: str, fields: list[str]) -> Correction:
    if action not in _FORMS:
        close = get_close_matches(action.split()[0], _FORMS, 1)
        advice = f"write {_usage(close[0])}" if close else f"a line starts with one of {', '.join(_FORMS)}"
        raise UsageError(f"{place}: '{action}' is no correction; {advice}")
    form = _FORMS[action]
    if len(fields) < len(form) or (len(fields) > len(form) and action != "split"):
        raise UsageError(f"{place}: write {_usage(action)}")
    for at, (meaning, field) in enumerate(zip(form, fields, strict=False)):
        if meaning in _CHOICES:
            fields[at] = field.lower()
            if fields[at] not in _CHOICES[meaning]:
                raise UsageError(f"{place}: '{field}' is not one of {', '.join(_CHOICES[meaning])}")
        elif meaning == "YEAR" and not re.fullmatch(r"[12][0-9]{3}", field):
            raise UsageError(f"{place}: '{field}' is not a year of four digits")
        elif not spelling_key(field):
            raise UsageError(f"{place}: '{field}' is not a name")
    return Correction(place, action, tuple(fields))


def _usage(action: str) -> str:
    return " | ".join((action, *_FORMS[action])) + " | PAPER..." * (action == "split")
