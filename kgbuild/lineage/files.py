"""A roadmap as a file, in the format that its ending names."""

import io
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import networkx

from kgbuild.errors import UsageError
from kgbuild.lineage.roadmap import shown_evidence

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _drawn(file_format: str, roadmap: "networkx.DiGraph[str]") -> bytes:
    from kgbuild.lineage.drawing import drawing

    picture = drawing(roadmap)
    if file_format == "dot":
        return str(picture.string()).encode()
    if file_format == "png":
        picture.graph_attr["dpi"] = "130"
    return bytes(picture.draw(format=file_format, prog="dot"))


def _as_json(roadmap: "networkx.DiGraph[str]") -> bytes:
    return json.dumps(networkx.node_link_data(roadmap, edges="edges"), indent=2, ensure_ascii=False).encode() + b"\n"


def _as_graphml(roadmap: "networkx.DiGraph[str]") -> bytes:
    """GraphML has neither lists nor null."""

    def plain(values: dict[str, object]) -> dict[str, object]:
        present = {name: value for name, value in values.items() if value is not None}
        return {name: _NOT_IN_XML.sub(" ", one) if isinstance(one, str) else one for name, one in present.items()}

    flat: networkx.DiGraph[str] = networkx.DiGraph(root=roadmap.graph["root"])
    flat.add_nodes_from((iri, plain(node)) for iri, node in roadmap.nodes(data=True))
    for older, newer, edge in roadmap.edges(data=True):
        flat.add_edge(older, newer, **plain(edge | {"evidence": shown_evidence(edge)}))
    buffer = io.BytesIO()
    networkx.write_graphml(flat, buffer, named_key_ids=False)
    return buffer.getvalue()


_WRITERS: dict[str, Callable[["networkx.DiGraph[str]"], bytes]] = {
    **{f".{file_format}": partial(_drawn, file_format) for file_format in ("svg", "png", "dot")},
    ".graphml": _as_graphml,
    ".json": _as_json,
}


def writer_for(file: Path) -> Callable[["networkx.DiGraph[str]"], bytes]:
    if file.suffix.lower() not in _WRITERS:
        raise UsageError(f"cannot tell a format from '{file.name}'; end it in {', '.join(_WRITERS)}")
    return _WRITERS[file.suffix.lower()]
