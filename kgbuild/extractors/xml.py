"""XML parsing that reads nothing but the given bytes, and forgives how editors save them."""

import re
from html.entities import html5

from lxml import etree

from kgbuild.errors import PaperError

Element = etree._Element

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
DEEPEST_NESTING = 256  # elements; the parser's own limit

_DECLARATION = re.compile(r"<\?xml[^<>]*\?>")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NAMED_CHARACTER = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!amp;|lt;|gt;|quot;|apos;)(\w{2,32};)", re.DOTALL)
_ROOT = re.compile(
    r"(?:[\s\x00-\x1f]++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+<(?:[\w.-]++:)?([^\W\d][\w.-]*)",
    re.DOTALL,
)


class _NoFiles(etree.Resolver):
    """Some versions of libxml2 open a DTD even when told not to load it."""

    def resolve(self, url: str, public_id: str, context: object) -> object:  # type: ignore[override]
        return self.resolve_string("", context)  # type: ignore[call-arg]


def root_name(text: str) -> str | None:
    """The first element's name, without parsing the rest."""
    found = _ROOT.match(text)
    return found[1] if found else None


def parse(text: str) -> Element:
    """The root element, with namespaces dropped from tag names."""
    text = _NAMED_CHARACTER.sub(_by_number, _DECLARATION.sub("", _FORBIDDEN.sub(" ", text), count=1))
    content = text.encode(errors="replace")
    parser = _parser(recover=False)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        # The JATS DTD declares the xlink and mml prefixes, so a valid article need not.
        if {entry.type_name for entry in parser.error_log.filter_from_errors()} != {"NS_ERR_UNDEFINED_NAMESPACE"}:
            raise PaperError(_fault(text, error.msg)) from error
        root = etree.fromstring(content, _parser(recover=True))
    etree.strip_tags(root, etree.Entity)
    for element in root.iter(etree.Element):
        try:
            element.tag = str(element.tag).rpartition("}")[2].rpartition(":")[2]
        except ValueError as error:
            raise PaperError(f"the XML is damaged: {error}") from error
    return root


def text_of(element: Element | None) -> str:
    """All the text inside, with white space reduced to single blanks."""
    if element is None:
        return ""
    text = "".join(map(str, element.itertext())) if len(element) else element.text or ""
    return " ".join(text.split())


def _parser(recover: bool) -> etree.XMLParser:
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        recover=recover,
    )
    parser.resolvers.add(_NoFiles())
    return parser


def _by_number(found: re.Match[str]) -> str:
    """The DTD that defines &alpha; is not read, but HTML has the same names."""
    characters = html5.get(found[1] or "")
    return "".join(f"&#{ord(one)};" for one in characters) if characters else found[0]


def _fault(text: str, message: str) -> str:
    if "depth in document" in message:
        return f"the XML is nested deeper than the limit of {DEEPEST_NESTING} levels"
    root = root_name(text)
    if root and not re.search(rf"</(\w+:)?{re.escape(root)}\s*>", text):
        return f"the file is cut off: the XML ends before </{root}>"
    return f"the XML is damaged: {message}"
