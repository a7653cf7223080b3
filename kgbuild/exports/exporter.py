"""Which writer a file name and the options stand for, and the file that it writes to."""

import gzip
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from pyoxigraph import NamedNode, Quad, RdfFormat

from kgbuild.errors import UsageError
from kgbuild.exports.graphml import PropertyGraph
from kgbuild.exports.makg import MakgUsage, namespace_iri
from kgbuild.exports.writers import labels_in, write_csv, write_rdf, write_typed_strings
from kgbuild.rdf.iris import DEFAULT_BASE
from kgbuild.rdf.turtle import EVIDENCE_FILE, GRAPH_FILE
from kgbuild.rdf.vocabulary import term
from kgbuild.results import ExportResult
from kgbuild.stores.clauses import graph_iri
from kgbuild.stores.files import distinct_statements, opened_in_full, statements

_SYNTAXES = {
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".jsonld": RdfFormat.JSON_LD,
    ".ttl": RdfFormat.TURTLE,
}
_ENDINGS = (*_SYNTAXES, ".csv", ".graphml")


class Exporter:
    def __init__(
        self, file: Path, evidence: bool, graph: str | None, profile: str | None, namespace: str | None
    ) -> None:
        self._file = file
        self._ending = Path(file.name.lower().removesuffix(".gz")).suffix
        self._evidence = evidence
        self._graph = None if graph is None else graph_iri(graph)
        self._makg_namespace = namespace_iri(namespace) if profile else None
        self._triples = 0
        for is_wrong, message in (
            (self._ending not in _ENDINGS, f"{file} must end in one of {' '.join(_ENDINGS)}, with or without .gz"),
            (profile not in (None, "makg"), f"the only profile is makg, not '{profile}'"),
            (namespace and not profile, "--namespace goes with --profile makg"),
            (graph and self._ending != ".nq", "--graph names the graph in N-Quads; use a file that ends in .nq"),
            (evidence and profile, "the makg profile has no place for --evidence"),
            (evidence and self._ending == ".graphml", "GraphML has no place for --evidence"),
            (
                profile and self._ending == ".graphml",
                "the makg profile has no edges between nodes, which GraphML needs",
            ),
        ):
            if is_wrong:
                raise UsageError(message)

    def export(self, source: Path) -> ExportResult:
        with opened_in_full(source, self._evidence) as files:
            read = Path(files[0].name)
            if self._file.resolve() in [
                read.with_name(name).resolve() for name in (read.name, GRAPH_FILE, EVIDENCE_FILE)
            ]:
                raise UsageError(f"{self._file} is part of the output folder; choose another name")
            graph = (self._graph or _own_name(statements(files[:1]))) if self._ending == ".nq" else None
            usage = MakgUsage(statements(files)) if self._makg_namespace else None
            with _replacing(self._file) as file:
                if usage:
                    self._write_usage(self._counted(usage.statements(str(self._makg_namespace))), graph, file)
                else:
                    self._write_all(files, graph, file)
        return ExportResult(
            file=self._file, triples=self._triples, papers_without_mag_id=usage.papers_without_mag_id if usage else None
        )

    def _write_all(self, files: Sequence[BinaryIO], graph: NamedNode | None, file: BinaryIO) -> None:
        content = self._counted(distinct_statements(files))
        if self._ending == ".graphml":
            PropertyGraph(statements(files)).write(content, file)
        elif self._ending == ".csv":
            write_csv(content, labels_in(statements(files[:1])), file)
        else:
            write_rdf(content, _SYNTAXES[self._ending], graph, file)

    def _write_usage(self, content: Iterable[Quad], graph: NamedNode | None, file: BinaryIO) -> None:
        if self._ending == ".csv":
            write_csv(content, {}, file)
        elif self._ending == ".jsonld":
            write_rdf(content, RdfFormat.JSON_LD, graph, file)
        else:
            write_typed_strings(content, graph, file)

    def _counted(self, content: Iterable[Quad]) -> Iterator[Quad]:
        for quad in content:
            self._triples += 1
            yield quad


def _own_name(content: Iterable[Quad]) -> NamedNode:
    """The IRI under which the graph describes itself."""
    dataset = term("void:Dataset")
    names = (quad.subject for quad in content if quad.object == dataset)
    return next((name for name in names if isinstance(name, NamedNode)), NamedNode(f"{DEFAULT_BASE}graph"))


@contextmanager
def _replacing(given: Path) -> Iterator[BinaryIO]:
    """An earlier file of that name stays until the new one is complete."""
    target = given.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".kgbuild-{secrets.token_hex(4)}.draft")
    try:
        with draft.open("xb") as file:
            if given.suffix.lower() == ".gz":
                with gzip.GzipFile(
                    "", "wb", compresslevel=6, fileobj=file, mtime=0
                ) as packed:  # the same bytes each time
                    yield cast(BinaryIO, packed)
            else:
                yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(given)) from error  # not the draft's name
    finally:
        draft.unlink(missing_ok=True)
