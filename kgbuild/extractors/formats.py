"""Tell an input's format by its content, and read it."""

import json
import re

from kgbuild.encodings import decode
from kgbuild.errors import PaperError
from kgbuild.extractors import xml
from kgbuild.extractors.docling import docling_draft, is_docling
from kgbuild.extractors.draft import Draft
from kgbuild.extractors.jats import article_in, jats_draft
from kgbuild.extractors.json_values import LARGEST_JSON, parse_record
from kgbuild.extractors.not_papers import binary_kind, is_binary, other_text_kind
from kgbuild.extractors.paper_size import check_size
from kgbuild.extractors.plain_text import SECTION_LABEL, text_draft
from kgbuild.extractors.resemblance import resembles_a_paper
from kgbuild.extractors.s2orc import is_s2orc, s2orc_draft
from kgbuild.extractors.tei import read_tei
from kgbuild.extractors.tei_writer import written_as_tei
from kgbuild.paper import Paper

_MARKDOWN_ENDINGS = (".md", ".markdown", ".mmd", ".qmd", ".rmd")
_TEXT_ENDINGS = (".txt", ".text", *_MARKDOWN_ENDINGS)
_WEB_PAGE = re.compile(r"<!doctype html|<(?:html|head|script|meta)\b", re.IGNORECASE)
_JSON = re.compile(r'\{\s*+(?:["}]|\Z)|\[\s*+(?:[\[{"\]]|[\d.]++\s*+,|\Z)')
_FRONT_MATTER = re.compile(r"---[ \t]*\n\w+:|% .*\n%")
_MARKDOWN_SIGN = re.compile(
    r"\n\n#{1,6} [^\sa-z]|^(?:\|? ?:?-++:? ?\| ?:?-|<table|!\[|\*\*\w)|\w\n(?:={3,}|-{3,})$", re.MULTILINE
)


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024] and b"<TEI" not in content[:1024]


def is_tei(content: bytes) -> bool:
    return xml.root_name(_text_of(content[:4096])) == "TEI"


def read_paper(content: bytes, file_name: str) -> Paper:
    return _read(as_tei(content, file_name), file_name)


def as_tei(content: bytes, file_name: str) -> bytes:
    """TEI is returned as it is, and unchecked: only reading it finds any damage."""
    if kind := binary_kind(content):
        raise _not_a_paper(kind)
    text = _text_of(content)
    if not text:
        raise PaperError("the file is empty")
    root = xml.root_name(text)
    if root == "TEI":
        return content
    if is_binary(text):
        raise _not_a_paper("a binary file")
    if _JSON.match(text):
        if len(content) > LARGEST_JSON:
            raise PaperError(f"the JSON is longer than the limit of {LARGEST_JSON // 2**20} MB")
        return written_as_tei(_json_draft(text))
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    if _WEB_PAGE.match(text) or _WEB_PAGE.match(f"<{root}"):
        raise _not_a_paper("a web page, perhaps from a failed download")
    is_markdown = _is_markdown(text, file_name)
    # Converters begin Markdown with a comment, an anchor or a centred title.
    if text.startswith(("<?xml", "<!DOCTYPE")) or (root and (root == "article" or not is_markdown)):
        return written_as_tei(_xml_draft(text))
    return _prose_as_tei(text, file_name, is_markdown)


def _read(tei: bytes, file_name: str) -> Paper:
    root = xml.parse(_text_of(tei))
    check_size(root)
    return read_tei(root, file_name)


def _not_a_paper(kind: str) -> PaperError:
    return PaperError(f"not a paper but {kind}")


def _text_of(content: bytes) -> str:
    wide = json.detect_encoding(content)  # it knows UTF-16 and UTF-32 without a byte-order mark
    is_wide = (
        wide.endswith(("-le", "-be"))
        and sum(map(str.isascii, content[:400].decode(wide, "replace"))) > len(content[:400]) / 5
    )
    text = content.decode(wide, errors="replace") if is_wide else decode(content)
    return text.lstrip("\ufeff").strip().removesuffix("\x1a").rstrip()


def _json_draft(text: str) -> Draft:
    document = parse_record(text)
    if is_docling(document):
        return docling_draft(document)
    if is_s2orc(document):
        return s2orc_draft(document)
    raise PaperError("JSON, but not a paper in a known layout of S2ORC, doc2json or Docling")


def _xml_draft(text: str) -> Draft:
    root = xml.parse(text)
    article = article_in(root)
    if article is None:
        raise PaperError(f"XML with the root <{root.tag!s}>, not TEI or a JATS article")
    return jats_draft(article)


def _is_markdown(text: str, file_name: str) -> bool:
    if SECTION_LABEL.match(text):
        return False
    signs = len(_MARKDOWN_SIGN.findall(text[:200_000]))
    named_so = file_name.lower().removesuffix(".gz").endswith(_MARKDOWN_ENDINGS)
    return signs >= (1 if named_so else 3) or bool(_FRONT_MATTER.match(text) or re.match(r"#{1,6} ", text))


def _prose_as_tei(text: str, file_name: str, is_markdown: bool) -> bytes:
    if kind := other_text_kind(text, file_name):
        raise _not_a_paper(kind)
    if is_markdown:
        from kgbuild.extractors.markdown import markdown_draft

        tei = written_as_tei(markdown_draft(text))
    else:
        tei = written_as_tei(text_draft(text))
    # Almost anything decodes as text, such as the error message that a failed download leaves in a ".pdf".
    if not file_name.lower().removesuffix(".gz").endswith(_TEXT_ENDINGS) and not resembles_a_paper(
        _read(tei, file_name)
    ):
        raise _not_a_paper("text without a paper's parts; name it .txt or .md to have it read anyway")
    return tei
