"""A page's characters as arrays. This is the only place that asks pdfium about text."""

import ctypes
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from kgbuild.extractors.pdf.page import Font

_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|cmb|[se][fc][bs]x|[-.]bd?i?$|TB[IO]?$|-bd", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|cm(?:bx)?ti|cmsl|sfti|[-.]b?it?$|T[B]?I$", re.IGNORECASE)
_MATHEMATICAL = re.compile(r"cmmi|cmb?sy|cmex|ms[ab]m|math|symbol|[tp]x(?:mi|sy|ex)|mt(?:mi|sy|ex)|rsfs", re.IGNORECASE)
_MOST_CHARACTERS = 100_000  # on a page; the rest are the dots of a plot


@dataclass
class Characters:
    """One entry per visible character, turned so that most of the text runs from left to right."""

    codes: NDArray[np.int64]
    left: NDArray[np.float64]
    right: NDArray[np.float64]
    baseline: NDArray[np.float64]
    size: NDArray[np.float64]
    font: NDArray[np.int64]  # index into fonts
    after_blank: NDArray[np.bool_]
    fonts: list[Font]
    sideways_text: str


def characters_of(page: pypdfium2.PdfPage) -> Characters | None:
    """None for a page without text."""
    text_page = page.get_textpage()
    try:
        return _read(ctypes.cast(text_page.raw, ctypes.c_void_p).value or 0, page.get_bbox())
    finally:
        text_page.close()


@cache
def _function(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """pdfium's function on plain addresses, which is several times quicker to call than on typed pointers."""
    address = ctypes.cast(getattr(raw, name), ctypes.c_void_p).value or 0
    function: Callable[..., Any] = ctypes.PYFUNCTYPE(result, *arguments)(address)
    return function


def _each(name: str, result: Any, handle: int, indices: list[int]) -> list[Any]:
    return list(map(_function(name, result, ctypes.c_void_p, ctypes.c_int), repeat(handle), indices))


def _filled(name: str, handle: int, indices: list[int], width: int) -> NDArray[np.float64]:
    """A row for each character, from a function that fills a structure of `width` floats."""
    rows = np.zeros((len(indices), width), np.float32)
    addresses = range(rows.ctypes.data, rows.ctypes.data + rows.nbytes, 4 * width)
    function = _function(name, ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
    list(map(function, repeat(handle), indices, addresses))
    return np.nan_to_num(rows.astype(np.float64), posinf=0, neginf=0)


def _read(handle: int, bounds: tuple[float, float, float, float]) -> Characters | None:
    count = min(_function("FPDFText_CountChars", ctypes.c_int, ctypes.c_void_p)(handle), _MOST_CHARACTERS)
    every_code = np.array(_each("FPDFText_GetUnicode", ctypes.c_uint, handle, list(range(count))), np.int64)
    blank = np.isin(every_code, (9, 10, 13, 32, 0xA0))
    visible = np.flatnonzero(~blank)
    if not len(visible):
        return None
    codes = np.where(every_code[visible] > 0x10FFFF, 0, every_code[visible])
    after_blank = np.append(True, blank)[visible]
    boxes = _filled("FPDFText_GetLooseCharBox", handle, visible.tolist(), 4)  # left, top, right, bottom

    # The characters of one text object share their font, size and baseline, so only the first is asked.
    objects = np.array(_each("FPDFText_GetTextObject", ctypes.c_size_t, handle, visible.tolist()), np.uint64)
    opens = np.append(True, objects[1:] != objects[:-1])
    run = np.cumsum(opens) - 1
    firsts = visible[opens].tolist()
    a, b, c, d, x, y = _filled("FPDFText_GetMatrix", handle, firsts, 6).T
    sizes = np.abs(np.array(_each("FPDFText_GetFontSize", ctypes.c_double, handle, firsts))) * np.hypot(c, d)
    fonts, font = _fonts(objects[opens].tolist())
    font, size = font[run], np.nan_to_num(sizes, posinf=0)[run]

    angle = np.arctan2(b, a) / (np.pi / 2)
    turns = np.where(np.abs(angle - np.round(angle)) < 0.05, np.round(angle) % 4, 4).astype(int)[run]
    turn = int(np.bincount(turns, minlength=4)[:4].argmax())
    left, right, baseline = _upright(turn, boxes, x[run], y[run], bounds)
    for index in [index for index, one in enumerate(fonts) if not one.name]:
        size[font == index] = _bitmap_size((right - left)[font == index], size[font == index])

    on_page = (boxes[:, 2] >= bounds[0]) & (boxes[:, 0] <= bounds[2])
    on_page &= (boxes[:, 1] >= bounds[1]) & (boxes[:, 3] <= bounds[3])
    kept, turned = (turns == turn) & on_page & (size > 1), turns != turn
    sideways = "".join(
        " " * gap + chr(code) for code, gap in zip(codes[turned], after_blank[turned].tolist(), strict=True)
    )
    if not kept.any():
        return None
    return Characters(
        codes[kept], left[kept], right[kept], baseline[kept], size[kept], font[kept], after_blank[kept], fonts, sideways
    )


def _upright(
    turn: int,
    boxes: NDArray[np.float64],
    x: NDArray[np.float64],
    y: NDArray[np.float64],
    bounds: tuple[float, float, float, float],
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """Left, right and baseline for a reader who has turned the page by so many quarters."""
    left, top, right, bottom = boxes.T
    west, south, east, north = bounds
    if turn == 0:
        return left - west, right - west, north - y
    if turn == 1:
        return bottom - south, top - south, x - west
    if turn == 2:
        return east - right, east - left, y - south
    return north - top, north - bottom, east - x


def _bitmap_size(widths: NDArray[np.float64], stated: NDArray[np.float64]) -> NDArray[np.float64]:
    """Bitmap fonts state any size they like; a letter is about half as wide as its font is high."""
    estimate = 2.1 * float(widths.mean())
    return np.where((stated > estimate / 2) & (stated < estimate * 2), stated, estimate)


def _fonts(objects: list[int]) -> tuple[list[Font], NDArray[np.int64]]:
    """The fonts in use, and the index of each text object's."""
    font_of = _function("FPDFTextObj_GetFont", ctypes.c_size_t, ctypes.c_void_p)
    name_of = _function("FPDFFont_GetBaseFontName", ctypes.c_size_t, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t)
    handles, indices = np.unique(np.array(list(map(font_of, objects)), np.uint64), return_inverse=True)
    fonts = []
    for handle in handles.tolist():
        name = ctypes.create_string_buffer(256)
        name_of(handle, name, len(name))
        fonts.append(_font_named(name.value.decode("latin-1").rpartition("+")[2]))
    return fonts, indices


@lru_cache(maxsize=1024)
def _font_named(name: str) -> Font:
    return Font(name, bool(_BOLD.search(name)), bool(_ITALIC.search(name)), bool(_MATHEMATICAL.search(name)))
