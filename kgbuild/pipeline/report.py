"""What became of each input, and what the graph holds."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from kgbuild.findings import Findings, Kind, Role
from kgbuild.linking.papers import Reading
from kgbuild.pipeline.inputs import Input, shown_key
from kgbuild.pipeline.intake import Taken
from kgbuild.resources import VERSION
from kgbuild.results import PaperReport, RunResult
from kgbuild.roadmap.knowledge import Knowledge


def paper_reports(taken: Taken, readings: Sequence[Reading], winners: Sequence[int]) -> tuple[PaperReport, ...]:
    """`readings` and `winners` run in parallel over all stored inputs."""
    stored, failures = {one.key: index for index, one in enumerate(readings)}, taken.failures
    # An input of an earlier run is listed only if it can no longer be read.
    earlier = [Input(key, shown_key(key), "", named=True) for key in sorted(failures.keys() - taken.inputs.keys())]
    reports = []
    for one in [*taken.inputs.values(), *earlier]:
        file, index = one.shown, stored.get(one.key)
        if one.in_source and index is None and not one.name.lower().endswith(".pdf"):
            continue  # the source's own entry stands for its parts and pictures
        if index is None or one.key in failures:
            reason = failures[one.key] + ("" if index is None else "; the graph keeps what an earlier run read from it")
            reports.append(
                PaperReport(file=file, status="failed" if one.claims_to_be_a_paper else "skipped", reason=reason)
            )
        elif (winner := winners[index]) != index:
            other = readings[winner].file_name
            other = readings[winner].path if other == one.name else other
            reports.append(PaperReport(file=file, status="duplicate", reason=f"the same paper as {other}"))
        else:
            reports.append(PaperReport(file=file, status="ok", warnings=_warnings(readings[index].findings)))
    return tuple(reports)


def _warnings(findings: Findings) -> tuple[str, ...]:
    if any(name.kind in (Kind.METHOD, Kind.DATASET, Kind.OTHER) for name in findings.names):
        return findings.warnings
    return (*findings.warnings, "the text was read, but no method or dataset was found in it")


def shared_dois(knowledge: Knowledge) -> list[str]:
    files = defaultdict(list)
    for paper in knowledge.papers:
        files[paper.findings.header.doi].append(paper.file_name)
    return [
        f"different papers have the DOI {doi}, which --metadata can correct: {', '.join(names[:5])}"
        for doi, names in files.items()
        if doi and len(names) > 1
    ]


def counts(knowledge: Knowledge) -> dict[str, int]:
    kinds = Counter(entity.kind for entity in knowledge.entities)
    uses = Counter(claim.entity.kind for claim in knowledge.claims if claim.role is Role.USED)
    return {
        "papers": len(knowledge.papers),
        **{f"{kind}s": kinds[kind] for kind in Kind if kind is not Kind.OTHER},
        "other_entities": kinds[Kind.OTHER],
        "used_methods": uses[Kind.METHOD],
        "used_datasets": uses[Kind.DATASET],
        "compared_pairs": len(knowledge.rivalries),
        "extensions": len(knowledge.extensions),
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
        "warnings": result.warnings,
        "papers": list(map(vars, result.papers)),
    }
    return (json.dumps(report, indent=2, ensure_ascii=False) + "\n").encode()
