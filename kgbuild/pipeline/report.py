"""What became of each input, and what the graph holds."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict

from kgbuild.findings import Kind, Role
from kgbuild.linking.papers import Reading
from kgbuild.pipeline.inputs import Input, printable
from kgbuild.resources import VERSION
from kgbuild.results import PaperReport, RunResult
from kgbuild.roadmap.knowledge import Knowledge


def paper_report(one: Input, failure: str | None, reading: Reading | None, winner: Reading | None) -> PaperReport:
    """`winner` is the reading that stands for this input's paper in the graph."""
    file = printable(str(one.path))
    if failure or not reading or not winner:
        reason = f"{failure}; the graph keeps what an earlier run read from it" if reading else failure
        return PaperReport(file=file, status="failed" if one.claims_to_be_a_paper else "skipped", reason=reason)
    if winner is not reading:
        return PaperReport(file=file, status="duplicate", reason=f"the same paper as {winner.file_name}")
    warnings = reading.findings.warnings
    if not any(name.kind in (Kind.METHOD, Kind.DATASET) for name in reading.findings.names):
        warnings += ("the text was read, but no method or dataset was found in it",)
    return PaperReport(file=file, status="ok", warnings=warnings)


def counts(knowledge: Knowledge) -> dict[str, int]:
    kinds = Counter(entity.kind for entity in knowledge.entities)
    uses = Counter(claim.entity.kind for claim in knowledge.claims if claim.role is Role.USED)
    return {
        "papers": len(knowledge.papers),
        **{f"{kind}s": kinds[kind] for kind in Kind},
        "used_methods": uses[Kind.METHOD],
        "used_datasets": uses[Kind.DATASET],
        "compared_pairs": len(knowledge.rivalries),
        "roadmap_edges": len(knowledge.arrows),
    }


def most_used_method(knowledge: Knowledge) -> str | None:
    uses = Counter(c.entity.label for c in knowledge.claims if c.role is Role.USED and c.entity.kind is Kind.METHOD)
    return min(uses, key=lambda label: (-uses[label], label), default=None)


def report_json(result: RunResult, model_versions: Mapping[str, str]) -> bytes:
    report = {
        "kgbuild": VERSION,
        "models": model_versions,
        "counts": result.counts,
        "papers": [asdict(paper) for paper in result.papers],
    }
    return (json.dumps(report, indent=2, ensure_ascii=False) + "\n").encode()
