"""Characters to words, and words to lines."""

import unicodedata

import numpy as np

from kgbuild.extractors.pdf.accents import with_accents_placed
from kgbuild.extractors.pdf.characters import Characters
from kgbuild.extractors.pdf.page import Line, Word

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_HYPHENS = dict.fromkeys((0x02, 0xAD, 0x2010, 0x2011, 0xFFFE), "-")  # pdfium gives 2 for one at a line's end
_UNPRINTABLE = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0), 0x200B, 0xFEFF, 0xFFFD, 0xFFFF, *range(0xE000, 0xF900)))
_PLAIN = _UNPRINTABLE | _LIGATURES | _HYPHENS | {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"', 0x2217: "*"}
_TEX_SLOTS = {0x0B: "ff", 0x0C: "fi", 0x0E: "ffi", 0x0F: "ffl", 0x7B: "–"}  # of bitmap fonts


def lines_of(characters: Characters, page: int) -> list[Line]:
    """In the order of drawing. A line may still run across columns."""
    lines: list[list[Word]] = []
    leader = None  # the line's largest word, against which raised and lowered ones are measured
    for word in _with_drop_capitals(_words(with_accents_placed(characters))):
        size = max(word.size, leader.size) if leader else 0
        if leader and abs(word.baseline - leader.baseline) < 0.62 * size and word.left > lines[-1][-1].left - size:
            lines[-1].append(word)
            if word.size > leader.size or (leader.font.mathematical and word.size == leader.size):
                leader = word
        else:
            lines.append([word])
            leader = word
    return [Line(words, page) for words in lines]


def _words(characters: Characters) -> list[Word]:
    """A raised or lowered piece is a word of its own, as in GROBID's text."""
    codes, left, right, baseline = characters.codes, characters.left, characters.right, characters.baseline
    size = np.maximum(characters.size[1:], characters.size[:-1])
    gap = (left[1:] - right[:-1]) / size
    drop = np.abs(np.diff(baseline)) / size
    bitmap = np.array([not font.name for font in characters.fonts])[characters.font[1:]]
    blank = characters.after_blank[1:] & (gap > np.where(bitmap, 0.17, -0.3))  # pdfium takes their kerning for blanks
    apart = blank | (gap > 0.25) | (gap < -2) | (drop > 0.12)
    starts = np.flatnonzero(np.append(True, apart))
    ends = np.append(starts[1:], len(codes))
    middles = (starts + ends - 1) // 2
    text = "".join(map(chr, codes.tolist()))
    texts = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    fonts = [characters.fonts[index] for index in characters.font[middles].tolist()]
    if bitmap.any():
        texts = [piece if font.name else piece.translate(_TEX_SLOTS) for piece, font in zip(texts, fonts, strict=True)]
    words = map(
        Word,
        [piece if piece.isascii() and piece.isprintable() else _plain(piece) for piece in texts],
        left[starts].tolist(),
        np.maximum.reduceat(right, starts).tolist(),
        baseline[middles].round(1).tolist(),
        np.maximum.reduceat(characters.size, starts).round(1).tolist(),
        fonts,
    )
    return [
        word for word in words if word.text and not word.font.name.startswith("CMEX")
    ]  # big brackets pass for letters


def _with_drop_capitals(words: list[Word]) -> list[Word]:
    """A paragraph's large first letter joins the highest word directly to its right."""
    for capital in [word for word in words if word.size > 18 and len(word.text) == 1 and word.text.isupper()][:5]:
        beside = [
            word
            for word in words
            if -2 < word.left - capital.right < word.size < capital.size / 2
            and word.size / 2 < capital.baseline - word.baseline < capital.size
        ]
        if beside:
            rest = min(beside, key=lambda word: word.baseline)
            whole = rest._replace(text=capital.text + rest.text, left=capital.left)
            words = [whole if word is rest else word for word in words if word is not capital]
    return words


def _plain(text: str) -> str:
    """Without ligatures and control characters."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").translate(_PLAIN)
    return unicodedata.normalize("NFC", text).strip()
