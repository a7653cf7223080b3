"""Markdown as people, pandoc and PDF converters write it. It is rendered first, so that embedded HTML reads alike."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from kgbuild.extractors.blocks import CAPTION_LABEL, CITED_KEYS, Block, Role, prose_or_caption, tidy
from kgbuild.extractors.draft import Draft
from kgbuild.extractors.front_matter import split_front_matter, with_front_matter
from kgbuild.extractors.heading_words import is_standard, split_number
from kgbuild.extractors.json_values import string
from kgbuild.extractors.outline import outlined
from kgbuild.extractors.paper_size import MOST_PARTS, refuse_past
from kgbuild.extractors.ruled_tables import with_pipe_tables
from kgbuild.extractors.spanned_tables import MOST_CELLS, marked_up_rows, parse_html
from kgbuild.extractors.tables import RawRow
from kgbuild.extractors.xml import Element
from kgbuild.paper import Source

LONGEST_MARKDOWN = 2_000_000  # characters, without embedded pictures
MOST_MARKUP = 200_000  # brackets, bars, stars and the like, which are what takes the parser's time

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {*_HEADINGS, "p", "div", "ul", "ol", "li", "table", "pre", "blockquote", "figure", "figcaption", "section"}
_BLOCKS |= {"center", "details", "aside", "hr"}
_HTML = {*_BLOCKS, "a", "b", "i", "u", "em", "strong", "span", "sup", "sub", "br", "img", "code", "small", "font"}
_HTML |= {"thead", "tbody", "tfoot", "tr", "td", "th", "caption", "colgroup", "col", "summary", "embed", "style"}
_TAG = re.compile(r"</?([A-Za-z][\w-]*+)[^<>]*+>")
_EMBEDDED = re.compile(r"data:image/[\w.+-]{1,20};base64,[\w+/=]*")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_NO_NOTE = re.compile(r"(?<!\\)\[\^(?![^\]\s]{1,60}\])")  # the parser would search to the end for each
_DIVISION = re.compile(r"^:{3,}.*", re.MULTILINE)
_PANDOC = re.compile(r"\{(?:[#.][A-Za-z]|-\}|(?:width|height|reference-type|style)=)(?:[^{}]{0,300}\})?")
_PANDOC_CAPTION = re.compile(r"(?:Table)?: ")
_TEX_SIGNS = {"pm": "±", "times": "×", "%": "%", "&": "&", "_": "_", ",": " ", " ": " ", "dagger": "†", "ast": "*"}
_TEX = re.compile(r"\\(?:math|text|bold|operator)[a-z]*|\\(?:bf|rm|it|left|right)\b|\\([A-Za-z]+|.)|[{}]|([_^])")


def markdown_draft(text: str) -> Draft:
    text = _EMBEDDED.sub("", text)
    refuse_past(LONGEST_MARKDOWN, len(text), "characters of Markdown")
    refuse_past(MOST_PARTS, text.count("\n"), "lines of Markdown")
    fields, text = split_front_matter(text)
    title = " ".join(block.text for block in _read(string(fields.get("title"))))
    blocks = _read(text)
    draft = outlined([Block(Role.TITLE, title), *blocks], Source.MARKDOWN)
    draft.header = with_front_matter(draft.header, fields)
    draft.abstract = draft.abstract or [block.text for block in _read(string(fields.get("abstract")))]
    return draft


def _read(text: str) -> list[Block]:
    text = _PANDOC.sub("", with_pipe_tables(_DIVISION.sub("", text)))
    refuse_past(MOST_MARKUP, sum(map(text.count, "[|*_<$`")), "marks of Markdown")
    # The parser fills up short rows, so a few bars can stand for many cells.
    grids = [chunk.split("\n") for chunk in _BLANK_LINE.split(text) if "|" in chunk]
    refuse_past(MOST_CELLS, sum(len(rows) * max(row.count("|") for row in rows) for rows in grids), "cells in tables")
    rendered = _parser().render(_NO_NOTE.sub(r"\\[^", text))
    return [block for body in parse_html(rendered) for block in _blocks(body, Role.PARAGRAPH)]


@cache
def _parser() -> MarkdownIt:
    # Converters indent running text, so indentation does not mean code.
    parser = MarkdownIt("commonmark").enable("table").disable("code")
    parser.use(footnote_plugin, move_to_end=False, always_match_refs=True, inline=False)
    parser.use(dollarmath_plugin, allow_space=False, double_inline=True)
    for name in ("html_inline", "html_block", "math_inline", "list_item_open", *_FIXED):
        parser.add_render_rule(name, _rendered)
    return parser


_FIXED = {
    **dict.fromkeys(("footnote_ref", "math_block", "math_block_label", "math_inline_double"), ""),
    "footnote_reference_open": "<aside>",
    "footnote_reference_close": "</aside>",
}


def _rendered(_: object, tokens: Sequence[Token], place: int, *__: Any) -> str:
    token = tokens[place]
    if token.type in _FIXED:
        return _FIXED[token.type]
    if token.type == "list_item_open":
        return f'<li value="{token.info}">'
    if token.type == "math_inline":
        return html.escape(_TEX.sub(_without_tex, token.content))
    # "<unk>" and "<s>" are words in a paper on language.
    return _TAG.sub(_known_tag, token.content)


def _without_tex(found: re.Match[str]) -> str:
    return " " if found[2] else _TEX_SIGNS.get(found[1], f"{found[1]} ") if found[1] else ""


def _known_tag(found: re.Match[str]) -> str:
    name = found[1].lower()
    return found[0] if name in _HTML else "" if name in ("html", "body") else html.escape(found[0])


def _blocks(parent: Element, role: Role) -> Iterator[Block]:
    loose = [parent.text or ""]
    for child in parent:
        if child.tag in _BLOCKS:
            yield from _paragraph("".join(loose), role)
            loose = []
            yield from _block(child, role)
        else:
            loose.append(_text(child))
            if child.tag == "img" and CAPTION_LABEL.match(child.get("alt", "")):
                yield prose_or_caption(child.get("alt", ""))
        loose.append(child.tail or "")
    yield from _paragraph("".join(loose), role)


def _block(element: Element, role: Role) -> list[Block]:
    if element.tag in _HEADINGS:
        block = prose_or_caption(_text(element), Role.HEADING)
        block.level = int(element.tag[1])
        return [block]
    if element.tag == "table":
        caption = element.find("caption")
        rows = _with_spans(marked_up_rows(element, lambda cell: tidy(CITED_KEYS.sub("", _text(cell)))))
        return [Block(Role.TABLE, "" if caption is None else _text(caption), rows=rows)]
    if element.tag == "pre":
        return []
    inner = {"li": Role.ITEM, "aside": Role.FOOTNOTE, "figcaption": Role.FIGURE_CAPTION}.get(element.tag, role)
    blocks = list(_blocks(element, role if role is Role.FOOTNOTE else inner))
    if blocks and element.tag == "li" and element.get("value"):
        blocks[0].text = f"{element.get('value')}. {blocks[0].text}"
    elif len(blocks) == 1 and element.tag == "p" and role is Role.PARAGRAPH and len(blocks[0].text) < 100:
        bold = element.findtext("strong") == blocks[0].text
        if is_standard(blocks[0].text) or (bold and split_number(blocks[0].text)[0]):
            blocks[0].role = Role.HEADING
    return blocks


def _paragraph(text: str, role: Role) -> Iterator[Block]:
    text = tidy(text)
    if caption := _PANDOC_CAPTION.match(text):
        yield Block(Role.TABLE_CAPTION, text[caption.end() :])
    elif text:
        yield prose_or_caption(text, role) if role is not Role.FOOTNOTE else Block(role, text)


def _text(element: Element) -> str:
    if element.tag == "style":
        return ""
    pieces = [" " if element.tag in _BLOCKS or element.tag in ("br", "sup", "td", "th") else "", element.text or ""]
    for child in element:
        pieces += [_text(child), child.tail or ""]
    return "".join(pieces)


def _with_spans(rows: list[RawRow]) -> list[RawRow]:
    """Pipe tables have no spans, so converters repeat a heading in each place that it covers."""
    if not rows or any(width > 1 for row in rows for _, width in row):
        return rows
    head, *body = rows
    merged = _merged(head)
    if body and len(merged) < len(head):
        body[0] = [("", 1) if head[place : place + 1] == [cell] else cell for place, cell in enumerate(body[0])]
    return [merged, *(_merged(row) if len(set(row)) == 1 else row for row in body)]


def _merged(row: RawRow) -> RawRow:
    runs = [(text, len(list(run))) for (text, _), run in groupby(row)]
    return [cell for text, n in runs for cell in ([(text, n)] if any(map(str.isalpha, text)) else [(text, 1)] * n)]
