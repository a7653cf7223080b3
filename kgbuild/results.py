"""What the public functions return."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import networkx
    import rdflib

Status = Literal["ok", "failed", "duplicate", "skipped"]
Value = str | int | float | bool | None


@dataclass(frozen=True, kw_only=True)
class PaperReport:
    """What became of one input. `reason` is None when the status is "ok"."""

    file: str
    status: Status
    reason: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """`papers` covers this run's inputs; `counts` covers the whole graph, earlier runs included."""

    output: Path
    papers: tuple[PaperReport, ...]
    counts: Mapping[str, int]
    most_used_method: str | None
    warnings: tuple[str, ...] = ()  # on the corrections

    def graph(self, *, evidence: bool = False) -> "rdflib.Graph":
        """The graph as it is on disk, with the quotes too if `evidence` is set."""
        from kgbuild.stores.handover import rdflib_graph

        return rdflib_graph(self.output, evidence)

    def roadmap(self) -> "networkx.DiGraph[str]":
        """The :evolvesTo edges, with `confidence`, `papers` and `basis`. Nodes are IRIs with `label` and `year`."""
        from kgbuild.stores.handover import roadmap_graph

        return roadmap_graph(self.output)


@dataclass(frozen=True, kw_only=True)
class RemoveResult:
    """`papers` were removed, and came from `files`. `counts` covers the graph that is left."""

    output: Path
    papers: int
    files: tuple[str, ...]
    counts: Mapping[str, int]
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class QueryResult:
    """Each row has a value, or None, for every column. `hint` says why there are no rows, or how to read them."""

    columns: tuple[str, ...]
    rows: tuple[Mapping[str, Value], ...]
    hint: str | None = None


@dataclass(frozen=True, kw_only=True)
class FetchResult:
    """`files` are the PDFs asked for that are now on disk; `warnings` say what is missing, and why."""

    files: tuple[Path, ...]
    metadata: Path
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class LoadResult:
    """`endpoint` is where the store answers queries, if that is known."""

    graph: str
    triples: int
    endpoint: str | None


@dataclass(frozen=True, kw_only=True)
class ExportResult:
    """`papers_without_mag_id` is None except in the makg profile, which leaves those papers out."""

    file: Path
    triples: int
    papers_without_mag_id: int | None = None
