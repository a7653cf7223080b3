"""The characters that commands and TeX's ligatures print."""

import re
from functools import cache

from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

from kgbuild.extractors.latex import marks

_TYPED = {"---": "—", "--": "–", "``": '"', "''": '"', "`": "'", "~": " ", "\n": " "}
_TYPED |= {"&": marks.CELL, "_": marks.SCRIPT, "^": marks.SCRIPT, "#": ""}
_LIGATURE = re.compile("|".join(map(re.escape, _TYPED)))
_OWN = {
    "par": marks.PARAGRAPH,
    "newblock": marks.PARAGRAPH,
    "\\": marks.LINE,
    "tabularnewline": marks.LINE,
    "newline": " ",
    "and": marks.PERSON,
    "%": "%",
    "|": "‖",
    "-": "",
    "today": "",  # the day of compiling says nothing about the paper
    "textasciicircum": "^",
    "textasciitilde": "~",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "ast": "*",
    "sqrt": "√",
    "checkmark": "✓",
    "S": "§",
    "ddag": "‡",
    "dots": "...",
    "ldots": "...",
}
_SET_APART = "×±∓≈≤≥≠=∈∼→←↔⇒⊂⊆∪∩≪≫·⋅⊙⊕⊗"
DINGBATS = {"51": "✓", "52": "✓", "55": "✗", "56": "✗"}


def typed(characters: str) -> str:
    return _LIGATURE.sub(lambda found: _TYPED[found[0]], characters)


@cache
def symbol(name: str) -> str:
    """Empty for a command that is not a symbol."""
    if name in _OWN:
        return _OWN[name]
    spec = _converter().latex_context.get_macro_spec(name)
    text = spec.simplify_repl if spec else None
    if not isinstance(text, str) or "%" in text or text.startswith("<"):
        return ""
    if text and text in _SET_APART:
        return f" {text} "
    return f"{text} " if text == name and name.isalpha() else text  # an operator, such as \log


def accented(accent: str, letters: str) -> str:
    if not letters[:1].isalpha():
        return (accent if accent in "~^" else "") + letters
    return _accented_letter(accent, letters[0]) + letters[1:]


@cache
def _accented_letter(accent: str, letter: str) -> str:
    return str(_converter().latex_to_text(f"\\{accent}{{{letter}}}"))


@cache
def _converter() -> LatexNodes2Text:
    return LatexNodes2Text(get_default_latex_context_db())
