"""XML parsing that reads nothing but the given bytes, and forgives how editors save them."""

import re

from lxml import etree

from kgbuild.errors import PaperError

Element = etree._Element

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_DECLARATION = re.compile(r"<\?xml[^>]*\?>")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse(text: str) -> Element:
    """The root element, with namespaces dropped from tag names."""
    text = _DECLARATION.sub("", _FORBIDDEN.sub(" ", text), count=1)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        if re.search(r"<(\w+:)?TEI\b", text) and not re.search(r"</(\w+:)?TEI\s*>", text):
            raise PaperError("the file is cut off: the XML ends before </TEI>") from error
        raise PaperError(f"the XML is damaged: {error.msg}") from error
    etree.strip_tags(root, etree.Entity)
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
    return root


def text_of(element: Element | None) -> str:
    """All the text inside, with white space reduced to single blanks."""
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())
