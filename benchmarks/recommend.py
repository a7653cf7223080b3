"""Recall at 10 of `kgbuild recommend` on held-out papers, against suggesting what is most popular.

python benchmarks/recommend.py OUT [--tuning]

A fifth of the papers, chosen by a digest of their IRIs, is taken out of the graph with every comparison that rests on
them alone. Half of those are for tuning and half for the report. Each is asked about in three ways:
  draft   half of its datasets and baselines are hidden, mentions included; the draft is the other names, less its own
  task    by one of its tasks
  method  by one of its baselines
"""

import argparse
import hashlib
import math
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyoxigraph

from kgbuild.analysis.corpus import USES, Corpus
from kgbuild.analysis.recommend import PATTERNS, suggestions
from kgbuild.analysis.similar import Likeness, Neighbours, Profile
from kgbuild.rdf.vocabulary import term
from kgbuild.stores.source import open_store

AT = 10
FACTS = PATTERNS | {
    "task": "?paper :addressesTask ?thing",
    "adopted": f"?paper {USES} ?thing",
    "introduced": "?paper :introduces ?thing",
    "mentioned": "?paper :mentions ?thing",
}
QUOTED_COMPARISONS = """
?quote :paper ?paper . ?claim :evidence ?quote ; rdf:predicate :comparedWith ;
    rdf:subject ?first ; rdf:object ?second ; :paperCount ?count"""

Facts = dict[str, set[str]]


def digest(*words: str) -> int:
    return int.from_bytes(hashlib.sha256(" ".join(words).encode()).digest()[:8])


def facts_of(corpus: Corpus, papers: Iterable[str]) -> dict[str, Facts]:
    facts: dict[str, Facts] = {paper: defaultdict(set) for paper in sorted(papers)}
    for role, pattern in FACTS.items():
        for thing, users in corpus.users(facts, pattern).items():
            for paper in users:
                facts[paper][role].add(thing)
    return facts


def write_without(papers: set[str], folder: Path, whole: Corpus, target: Path) -> None:
    rows = whole.about("?paper", papers, QUOTED_COMPARISONS, "DISTINCT ?paper ?first ?second ?count")
    support = Counter((row["first"], row["second"], row["count"]) for row in rows)
    unsupported = {(first, second) for (first, second, count), held_out in support.items() if held_out >= count}

    def is_kept(quad: pyoxigraph.Quad) -> bool:
        subject = quad.subject.value
        if subject in papers or "/claim/" in subject:
            return False
        return quad.predicate != term(":comparedWith") or (subject, quad.object.value) not in unsupported

    kept = filter(is_kept, pyoxigraph.parse(path=folder / "graph.ttl"))
    pyoxigraph.serialize((quad.triple for quad in kept), target / "graph.ttl")


def questions(likeness: Likeness, paper: str, facts: Facts) -> Iterator[tuple[str, Neighbours, set[str]]]:
    """The way of asking, the similar papers, and what the answer should hold."""

    def shuffled(role: str) -> list[str]:
        return sorted(facts[role], key=lambda thing: digest(paper, thing))

    hidden = {thing for kind in PATTERNS for thing in shuffled(kind)[::2]}
    known = frozenset(facts["mentioned"] - facts["introduced"] - hidden)  # no other paper knows a draft's own method
    profile = Profile(known & facts["adopted"], known - facts["adopted"])
    yield "draft", likeness.nearest(profile), hidden
    for way, role in (("task", "task"), ("method", "baseline")):
        for seed in likeness.corpus.things(shuffled(role)[:1]).values():
            yield way, likeness.around([[seed]]), facts["adopted"] - {seed.iri}


def recalls(likeness: Likeness, held_out: dict[str, Facts]) -> dict[tuple[str, str], list[tuple[float, float]]]:
    """For each way of asking and kind, every paper's recall with kgbuild and with popularity."""
    popular = {}
    for kind, pattern in PATTERNS.items():
        users = likeness.corpus.users(likeness.corpus.years, pattern)
        popular[kind] = [iri for _, iri in sorted((-len(papers), iri) for iri, papers in users.items())][:200]
    found = defaultdict(list)
    for paper, facts in held_out.items():
        for way, neighbours, hidden in questions(likeness, paper, facts):
            suggested = list(suggestions(likeness, neighbours, AT))
            for kind in PATTERNS:
                if wanted := facts[kind] & hidden:
                    ours = {one.thing.iri for one in suggested if one.kind == kind}
                    plain = set([iri for iri in popular[kind] if iri not in neighbours.owned][:AT])
                    found[way, kind].append((len(ours & wanted) / len(wanted), len(plain & wanted) / len(wanted)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="OUT")
    parser.add_argument("--tuning", action="store_true", help="score the tuning papers")
    arguments = parser.parse_args()
    whole = Corpus(open_store(str(arguments.folder), evidence=True))
    tuning, reported = ({paper for paper in whole.years if digest(paper) % 10 == part} for part in (0, 1))
    with tempfile.TemporaryDirectory() as scratch:
        write_without(tuning | reported, arguments.folder, whole, Path(scratch))
        rest = Corpus(open_store(scratch))
        found = recalls(Likeness(rest), facts_of(whole, tuning if arguments.tuning else reported))
        print(f"{len(rest.years):,} papers in the graph that is asked")
    print("| Asked by | Kind | Papers | kgbuild | Popularity | Difference, 95% |\n" + "| --- " * 6 + "|")
    for (way, kind), pairs in sorted(found.items()):
        ours, plain = map(statistics.mean, zip(*pairs, strict=True))
        error = 1.96 * statistics.pstdev(first - second for first, second in pairs) / math.sqrt(len(pairs))
        print(f"| {way} | {kind} | {len(pairs)} | {ours:.3f} | {plain:.3f} | {ours - plain:.3f} ± {error:.3f} |")


if __name__ == "__main__":
    main()
