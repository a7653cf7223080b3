"""A DoclingDocument, as Docling 2 exports it to JSON."""

from collections import defaultdict
from collections.abc import Iterator

from kgbuild.extractors.blocks import Block, Role, prose_or_caption, tidy
from kgbuild.extractors.draft import Draft
from kgbuild.extractors.identifiers import with_arxiv_id
from kgbuild.extractors.json_values import Record, integer, record, records, string
from kgbuild.extractors.outline import outlined
from kgbuild.extractors.paper_size import refuse_past
from kgbuild.extractors.spanned_tables import MOST_COLUMNS, SpannedCell, laid_out
from kgbuild.extractors.tables import RawRow
from kgbuild.paper import Source

_ROLES = {"title": Role.TITLE, "section_header": Role.HEADING, "footnote": Role.FOOTNOTE}
_PROSE = ("text", "paragraph", "reference")


def is_docling(document: Record) -> bool:
    return document.get("schema_name") == "DoclingDocument"


def docling_draft(document: Record) -> Draft:
    draft = outlined(list(_Tree(document).blocks()), Source.DOCLING)
    if not draft.header.arxiv_id:
        draft.header = with_arxiv_id(draft.header, string(record(document.get("origin")).get("filename")))
    return draft


class _Tree:
    """Items point to one another by path. Each is handed out once, so a loop of pointers ends."""

    def __init__(self, document: Record) -> None:
        self._roots = [record(document.get(name)) for name in ("furniture", "body")]
        self._unread = {
            f"#/{kind}/{place}": record(item)
            for kind in ("texts", "groups", "tables", "pictures")
            if isinstance(items := document.get(kind), list)
            for place, item in enumerate(items)
        }

    def blocks(self) -> Iterator[Block]:
        waiting = self._roots[::-1]
        while waiting:
            item = waiting.pop()
            label = string(item.get("label"))
            if label in ("table", "picture", "chart", "document_index"):
                yield from self._float(item, label)  # its other children are the words inside the picture
                continue
            children = self._take(item, "children")
            text = string(item.get("text"))
            if label == "list_item" and not text and children and children[0].get("label") == "inline":
                text = self._inline(children.pop(0))
            if label == "inline":
                yield prose_or_caption(" ".join(string(child.get("text")) for child in children))
                continue
            waiting += reversed(children)
            if label in ("page_header", "page_footer") or item.get("content_layer") == "furniture":
                yield Block(Role.MARGIN, text)
            elif label in _ROLES:
                yield Block(_ROLES[label], text, integer(item.get("level"), 1))
            elif label == "list_item":
                marker = string(item.get("marker"))
                yield Block(Role.ITEM, f"{marker} {text}" if any(map(str.isdigit, marker)) else text)
            elif label == "caption":
                yield prose_or_caption(text, Role.FIGURE_CAPTION)
            elif label in _PROSE:
                yield prose_or_caption(text)

    def _take(self, item: Record, key: str) -> list[Record]:
        paths = (string(pointer.get("$ref") or pointer.get("cref")) for pointer in records(item.get(key)))
        return [self._unread.pop(path) for path in paths if path in self._unread]

    def _inline(self, group: Record) -> str:
        return " ".join(string(child.get("text")) for child in self._take(group, "children"))

    def _float(self, item: Record, label: str) -> Iterator[Block]:
        caption = " ".join(string(one.get("text")) for one in self._take(item, "captions"))
        block = prose_or_caption(caption, Role.TABLE_CAPTION if label == "table" else Role.FIGURE_CAPTION)
        if caption and (label != "table" or block.role is Role.FIGURE_CAPTION):
            yield block
            caption = ""
        if label == "table":
            yield Block(Role.TABLE, caption, rows=_rows(records(record(item.get("data")).get("table_cells"))))
        yield from (Block(Role.FOOTNOTE, string(one.get("text"))) for one in self._take(item, "footnotes"))


def _rows(cells: list[Record]) -> list[RawRow]:
    """Cells carry their own place, and empty ones are left out."""
    grid: dict[int, dict[int, Record]] = defaultdict(dict)
    for cell in cells:
        column = max(0, integer(cell.get("start_col_offset_idx"), 0))
        refuse_past(MOST_COLUMNS, column + 1, "columns in a table")
        grid[integer(cell.get("start_row_offset_idx"), 0)].setdefault(column, cell)
    return laid_out(_row(grid[number]) for number in sorted(grid))


def _row(cells: dict[int, Record]) -> Iterator[SpannedCell]:
    starts = sorted(cells)
    column = 0
    for start, next_start in zip(starts, [*starts[1:], MOST_COLUMNS], strict=True):
        yield from [SpannedCell("")] * (start - column)
        width = max(1, min(integer(cells[start].get("col_span"), 1), next_start - start))
        yield SpannedCell(tidy(string(cells[start].get("text"))), width)
        column = start + width
