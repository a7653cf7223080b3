"""Made-up PDFs, written by hand in the standard fonts."""

import textwrap

ROMAN, BOLD, ITALIC, SANS = "Times-Roman", "Times-Bold", "Times-Italic", "Helvetica"
FILLER = (
    "Owls sort the pellets of the night by their weight and then count them again before the morning comes. "
    "The older birds watch over the work and correct the young ones whenever a pellet lands on the wrong heap. "
)
_ENCODING = "<< /BaseEncoding /WinAnsiEncoding /Differences [1 /fi 3 /fl] >>"


class Sheet:
    """One page. y runs down from the top."""

    def __init__(self, width=612, height=792):
        self.width, self.height = width, height
        self.drawn = []

    def put(self, x, y, text, size=10, font=ROMAN, turned=False):
        codes = text.replace("ﬁ", "\x01").replace("ﬂ", "\x03").encode("cp1252").hex()
        matrix = "0 1 -1 0" if turned else "1 0 0 1"
        self.drawn.append(f"BT /{font} {size} Tf {matrix} {x} {self.height - y} Tm <{codes}> Tj ET")
        return self

    def lines(self, x, y, lines, size=10, font=ROMAN):
        for index, line in enumerate(lines):
            self.put(x, y + index * 1.2 * size, line, size, font)
        return self

    def text(self, x, y, text, letters=55, size=10):
        return self.lines(x, y, textwrap.wrap(text, letters, break_on_hyphens=False), size)

    def grid(self, xs, y, rows, size=9):
        for index, row in enumerate(rows):
            for x, cell in zip(xs, row, strict=False):
                if cell:
                    self.put(x, y + 13 * index, cell, size)
        return self

    def picture(self):
        self.drawn.append(f"q {self.width} 0 0 {self.height} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q")
        return self


def pdf(*sheets, encrypted=False):
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding {_ENCODING} >>"
        for name in (ROMAN, BOLD, ITALIC, SANS)
    )
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(sheets)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(sheets)} >>",
        f"<< /Font << {fonts} >> >>",
    ]
    for sheet in sheets:
        stream = "\n".join(sheet.drawn)
        box = f"/MediaBox [0 0 {sheet.width} {sheet.height}]"
        objects.append(f"<< /Type /Page /Parent 2 0 R {box} /Resources 3 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    text, offsets = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        offsets += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    lock = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock if encrypted else ''} >>"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{offsets}"
    return f"{text}{table}{trailer}\nstartxref\n{len(text)}\n%%EOF\n".encode()


def opening():
    """The upper part of a first page, to y = 260."""
    sheet = Sheet().lines(150, 90, ["OwlNet: Sorting Pellets", "in the Dark"], 17, BOLD)
    sheet.put(150, 145, "Ann Lee", 12).put(193, 141, "1", 8).put(300, 145, "Bo K. van Roe", 12)
    sheet.put(150, 160, "Barn University", 12).put(300, 160, "Tall Tree", 12)
    sheet.put(150, 200, "Abstract", 12, BOLD)
    return sheet.text(72, 218, "We present OwlNet, which sorts pellets in the dark. It is quicker than sorting by day.")


def two_column_paper():
    first = opening().put(30, 560, "arXiv:1612.01234v2  [cs.CV]  3 Feb 2018", 20, turned=True)
    first.put(72, 280, "1 Introduction", 12, BOLD)
    first.text(
        72, 300, FILLER * 4 + "We train on the Pellets corpus [2] as others do [1, 2]. This sentence runs from the"
    )
    first.put(76, 700, "1", 6).put(80, 704, "The code is kept in a hollow oak.", 8)
    first.put(340, 205, "input pellet heap", 7, SANS).put(340, 230, "Sorting Layer", 12, SANS)
    first.put(320, 260, "Figure 1: An owl at work.", 9)
    first.text(320, 300, "left column into the right one. " + FILLER * 2)
    first.put(400, 420, "y = 2 x + 1", 10, ITALIC).put(530, 420, "(1)")

    second = Sheet().put(72, 80, "2 Experiments", 12, BOLD).text(72, 100, FILLER * 2)
    second.put(72, 230, "Table 1: Accuracy on Pellets.", 9).put(195, 250, "Accuracy of sorting", 9)
    rows = [["Model", "Day", "Night"], ["Crow Net [1]", "71.5", "60.2"], ["OwlNet", "", "88.0"]]
    second.grid([72, 190, 245], 263, rows).put(72, 330, "2.1 Errors", 10, BOLD).text(72, 348, FILLER)
    second.put(320, 80, "References", 12, BOLD)
    second.put(320, 100, "[1] C. Dam and D. Fox. Counting with crows. In", 9).put(335, 111, "Birds, 2014.", 9)
    second.put(320, 124, "[2] E. Hare. A corpus of pellets. arXiv preprint", 9).put(335, 135, "arXiv:1501.00001.", 9)

    third = Sheet().put(72, 80, "A Further Heaps", 12, BOLD).text(72, 100, FILLER)
    for number, sheet in enumerate((first, second, third), 1):
        sheet.put(72, 40, "Owls and their many ways of sorting").put(303, 760, str(number))
    return first, second, third
