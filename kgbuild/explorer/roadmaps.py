"""Roadmaps as pictures whose methods and arrows are links."""

import copy
import re
import threading
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

import networkx
from lxml import etree
from markupsafe import Markup

from kgbuild.explorer.catalogue import Catalogue, Thing
from kgbuild.lineage.atlas import Atlas
from kgbuild.lineage.choice import Limits
from kgbuild.lineage.drawing import drawing
from kgbuild.lineage.roadmap import roadmap_of, shown_basis
from kgbuild.stores.store import Store

_SVG = "{http://www.w3.org/2000/svg}"
_TOOLTIP = "{http://www.w3.org/1999/xlink}title"
_REMEMBERED = 256
_GAP = 16  # half of that between columns
_NOT_PRINTABLE = re.compile("[\x00-\x1f\ufffe\uffff]")
_ONE_AT_A_TIME = threading.Lock()  # neither Graphviz nor an atlas is safe for threads


class Picture(NamedTuple):
    root: Thing
    methods: int
    arrows: list[tuple[Thing, Thing, str]]  # older, newer, and on what it rests
    left_out: int
    svg: Markup


class Roadmaps:
    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        self._atlas, self._things = Atlas(store), catalogue.things
        self.picture = lru_cache(_REMEMBERED)(self._picture)

    def file(self, method: Thing, limits: Limits) -> bytes:
        """As `kgbuild roadmap` writes it, with a sentence for each arrow."""
        with _ONE_AT_A_TIME:
            return bytes(drawing(roadmap_of(self._atlas, method.iri, limits, evidence=True)).draw(None, "svg", "dot"))

    def _picture(self, method: Thing, limits: Limits) -> Picture:
        with _ONE_AT_A_TIME:
            roadmap = roadmap_of(self._atlas, method.iri, limits, evidence=False)
            drawn = drawing(roadmap)
            drawn.graph_attr.update(label="", bgcolor="transparent")  # the page has its own legend
            for node in drawn.nodes():
                node.attr["id"] = str(node)  # those of the axis have none
            svg = drawn.draw(None, "svg", "dot")
        things = self._things
        arrows = [(things[older], things[newer], shown_basis(edge)) for older, newer, edge in roadmap.edges(data=True)]
        root = things[roadmap.graph["root"]]
        return Picture(root, len(roadmap), arrows, roadmap.graph["left_out"], self._with_links(svg, roadmap))

    def _with_links(self, drawn: bytes, roadmap: "networkx.DiGraph[str]") -> Markup:
        parser = etree.XMLParser(remove_comments=True, resolve_entities=False)
        svg: Any = etree.fromstring(drawn, parser)
        etree.strip_elements(svg, f"{_SVG}title")
        groups = {group.get("id"): group for group in svg.iter(f"{_SVG}g")}
        names = {iri: f"method{number}" for number, iri in enumerate(roadmap)}
        for iri, name in names.items():
            _link(
                groups[name], f"/{self._things[iri].path}", "method root" if iri == roadmap.graph["root"] else "method"
            )
        for older, newer, edge in roadmap.edges(data=True):
            first, second = self._things[older], self._things[newer]
            group = groups[f"{names[older]}-{names[newer]}"]
            link = _link(
                group, link_address(first, second), f"arrow {edge['basis']}", f"{first.label} → {second.label}: "
            )
            for line in link.findall(f"{_SVG}path"):  # a thin line is hard to hit
                link.insert(0, target := copy.copy(line))
                target.set("class", "target")
        _shade_years(svg, groups)
        return Markup(etree.tostring(svg, encoding="unicode"))


def link_address(first: Thing, second: Thing) -> str:
    return f"/link?{urlencode({'from': first.key, 'to': second.key})}"


def _link(group: Any, address: str, classes: str, opening: str = "") -> Any:
    link = next(group.iter(f"{_SVG}a"))
    words = _NOT_PRINTABLE.sub(" ", opening + link.attrib.pop(_TOOLTIP, ""))
    link.attrib.update({"href": address, "class": classes, "aria-label": words})
    etree.SubElement(link, f"{_SVG}title").text = words
    return link


def _shade_years(svg: Any, groups: dict[str, Any]) -> None:
    """A band for each year, from its first column to the next year's."""
    spans = [
        (min(xs), max(xs))
        for name, group in groups.items()
        if re.fullmatch(r"method\d+", name or "")
        for outline in group.iter(f"{_SVG}path")
        if (xs := [float(x) for x in re.findall(r"(-?[\d.]+),", outline.get("d"))])
    ]
    years = sorted(
        (float(text.get("x")), text.text)
        for name, group in groups.items()
        if re.fullmatch(r"axis\d+", name or "")
        for text in group.iter(f"{_SVG}text")
    )
    lefts = [min([x - 27, *(left for left, right in spans if left < x < right)]) - _GAP for x, _ in years]
    width = float(svg.get("viewBox").split()[2])
    for (_, year), left, right in zip(years, lefts, [*lefts[1:], width], strict=False):
        place = {"x": f"{left:.1f}", "width": f"{right - left:.1f}", "y": "-20000", "height": "40000"}
        svg[0].insert(0, etree.Element(f"{_SVG}rect", {"class": "year", "data-year": year, **place}))
