"""TeX draws an accent as a character of its own, which pdfium may report some words away from its letter."""

import unicodedata
from dataclasses import replace

import numpy as np

from kgbuild.extractors.pdf.characters import Characters

_COMBINING = {
    ord(loose): combining
    for loose, combining in zip(
        "´`¨ˆ˜ˇ˘˚¸˙˝¯", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0327\u0307\u030b\u0304", strict=True
    )
}
_REACH = 150  # characters


def with_accents_placed(characters: Characters) -> Characters:
    """An accent that makes no letter with what is under it, as in a formula, is dropped."""
    codes, left, right, baseline = characters.codes.copy(), characters.left, characters.right, characters.baseline
    loose = np.isin(codes, list(_COMBINING))
    if loose.all() or not loose.any():
        return characters
    for index in np.flatnonzero(loose).tolist():
        near = slice(max(0, index - _REACH), index + _REACH)
        middle = (left[index] + right[index]) / 2
        is_level = np.abs(baseline[near] - baseline[index]) < 0.5 * characters.size[index]
        for under in np.flatnonzero(is_level & (left[near] < middle) & (middle < right[near]) & ~loose[near])[:1]:
            letter = chr(codes[near][under]).replace("ı", "i")
            composed = unicodedata.normalize("NFC", letter + _COMBINING[codes[index]])
            codes[near][under] = ord(composed if len(composed) == 1 else letter)
    after_blank = characters.after_blank & ~np.append(False, loose[:-1])
    kept = np.flatnonzero(~loose)
    after_blank[kept[1:]] |= (np.diff(kept) > 1) & (
        left[kept[1:]] - right[kept[:-1]] > 0.12 * characters.size[kept[1:]]
    )
    arrays = {name: getattr(characters, name)[kept] for name in ("left", "right", "baseline", "size", "font")}
    return replace(characters, codes=codes[kept], after_blank=after_blank[kept], **arrays)
