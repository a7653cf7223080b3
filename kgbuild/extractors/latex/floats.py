"""Tables from printed cells, and which caption belongs to which."""

from dataclasses import dataclass, field

from kgbuild.extractors.draft import Draft, Table
from kgbuild.extractors.latex import marks
from kgbuild.extractors.tables import RawRow


@dataclass
class Caption:
    kind: str  # "table", "figure" or "algorithm"
    number: str
    text: str


@dataclass
class Float:
    kind: str
    content: list[Caption | list[RawRow]] = field(default_factory=list)  # in the order of the source
    subcaptions: list[str] = field(default_factory=list)

    def add_to(self, draft: Draft) -> None:
        """Several grids under one caption are one table. Captions stand all above their grids, or all below."""
        captions = [one for one in self.content if isinstance(one, Caption)] or [Caption(self.kind, "", "")]
        captions[-1].text = " ".join([captions[-1].text, *self.subcaptions])
        rows: list[list[RawRow]] = [[] for _ in captions]
        tables = [place for place, caption in enumerate(captions) if caption.kind == "table"]
        own = [one for one in self.content if not isinstance(one, Caption) or one.kind == "table"]
        seen = -1 if own and isinstance(own[0], Caption) else 0
        for one in own if tables else ():
            if isinstance(one, Caption):
                seen += 1
            else:
                rows[tables[min(seen, len(tables) - 1)]] += one
        for caption, its_rows in zip(captions, rows, strict=True):
            if caption.kind == "table" and (its_rows or caption.text):
                label = caption.number and f"Table {caption.number}"
                draft.tables.append(Table(label, marks.marked(caption.text), its_rows))
            elif caption.kind == "figure" and caption.text:
                draft.figure_captions.append(marks.marked(caption.text))


def rows_of(printed: str) -> list[RawRow]:
    """The text of a cell that spans rows stands in the first of them."""
    rows: list[RawRow] = []
    for line in printed.split(marks.LINE):
        row: RawRow = []
        for cell in line.split(marks.CELL):
            text, (width, height) = marks.plain(cell), marks.span_of(cell)
            if 0 < -height - 1 <= len(rows) and (first := rows[height + 1])[len(row) : len(row) + 1] == [("", width)]:
                first[len(row)], text = (text, width), ""
            row.append((text, width))
        rows.append(row)
    return [row for row in rows if any(text for text, _ in row)]
