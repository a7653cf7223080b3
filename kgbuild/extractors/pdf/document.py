"""A PDF's bytes to its pages, or the cause why there are none."""

from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from kgbuild.errors import PaperError
from kgbuild.extractors.pdf.characters import characters_of
from kgbuild.extractors.pdf.lines import lines_of
from kgbuild.extractors.pdf.page import Page, looks_like_a_slide

MOST_PAGES = 500
_FEWEST_CHARACTERS = 100  # on a page with text; a scan may bear a stamp or a page number
_FEWEST_LETTERS = 0.3  # of all characters


def pages_of(content: bytes) -> tuple[list[Page], list[str]]:
    """The pages, and warnings about those that gave nothing."""
    pages, broken, scanned = [], [], []
    with closing(_opened(content)) as document:
        if len(document) > MOST_PAGES:
            raise PaperError(f"the PDF has {len(document)} pages, more than the limit of {MOST_PAGES}")
        for index in range(len(document)):
            try:
                with closing(document[index]) as source:
                    page = _page(source, index)
                    if _length(page) < _FEWEST_CHARACTERS and not looks_like_a_slide(page) and _is_a_picture(source):
                        scanned.append(index + 1)
                    pages.append(page)
            except pypdfium2.PdfiumError:
                broken.append(index + 1)
    _check_text(pages, scanned)
    causes = (("damaged", broken), ("pictures without text", scanned))
    return pages, [f"pages left out as {cause}: {', '.join(map(str, found))}" for cause, found in causes if found]


def _opened(content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise PaperError("the PDF is encrypted; save a copy without the password") from error
        raise PaperError("the PDF is damaged or cut off") from error


def _page(source: pypdfium2.PdfPage, index: int) -> Page:
    characters = characters_of(source)
    width, height = source.get_size()
    if characters is None:
        return Page(width, height, [], "")
    return Page(width, height, lines_of(characters, index), characters.sideways_text)


def _length(page: Page) -> int:
    return sum(len(line.text) for line in page.lines)


def _is_a_picture(source: pypdfium2.PdfPage) -> bool:
    """Whether images fill most of the page."""
    boxes = (image.get_bounds() for image in source.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    width, height = source.get_size()
    return bool(sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > 0.5 * width * height)


def _check_text(pages: list[Page], scanned: list[int]) -> None:
    if not pages:
        raise PaperError("the PDF is damaged: none of its pages can be opened")
    if len(scanned) >= max(1, len(pages) - 1) and (len(scanned) == len(pages) or len(pages) > 2):  # but for a cover
        raise PaperError("the PDF is a scan without text; run OCR on it first")
    text = "".join(line.text for page in pages for line in page.lines[:50])
    if not text:
        raise PaperError("the PDF holds no text; it is empty or damaged, or needs OCR")
    if sum(map(str.isalpha, text)) < _FEWEST_LETTERS * len(text):
        raise PaperError("the PDF's fonts do not say which letters they draw; run OCR on it first")
