"""Time every named query that needs no outside service, for the commonest names, and then the analyses.

python benchmarks/queries.py OUT
"""

import argparse
import itertools
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import kgbuild
from kgbuild.stores.library import Query, shipped_queries

LIMIT_SECONDS = 1.0
WITH_MOST_PREDECESSORS = """
SELECT ?name WHERE {
  { SELECT ?thing (COUNT(*) AS ?n) WHERE { ?older :evolvesTo ?thing } GROUP BY ?thing ORDER BY DESC(?n) LIMIT 1 }
  ?thing skos:prefLabel ?name
}"""


def timed(call: Callable[[], kgbuild.QueryResult]) -> tuple[float, float, int]:
    """Seconds of CPU and on the clock, opening the store included, and the number of rows."""
    cpu, clock = time.process_time(), time.perf_counter()
    rows = len(call().rows)
    return time.process_time() - cpu, time.perf_counter() - clock, rows


def hardest_values(folder: Path, more_names: list[str]) -> dict[str, list[str]]:
    def first(query: str) -> list[str]:
        return [str(next(iter(row.values()))) for row in kgbuild.query(folder, query).rows[:1]]

    return {
        "name": list(dict.fromkeys(first("top-families") + first("top-datasets") + more_names)),
        "other": first(WITH_MOST_PREDECESSORS),
        "field": first("top-fields") + first("top-tasks"),
        "paper": ["learning"],
    }


def slowest(folder: Path, query: Query, values: dict[str, list[str]]) -> tuple[float, float, int, str]:
    required = [name for name, is_required in query.parameters.items() if is_required]
    choices = [dict(zip(required, one, strict=True)) for one in itertools.product(*map(values.get, required))]
    return max((*timed(partial(kgbuild.query, folder, query.name, one)), ", ".join(one.values())) for one in choices)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="OUT")
    parser.add_argument("--names", nargs="*", default=["ResNet", "Adam"], help="besides the two commonest")
    parser.add_argument("--draft", type=Path, help="a paper for which to time recommend")
    arguments = parser.parse_args()
    folder = arguments.folder
    kgbuild.query(folder, "ASK { ?claim :evidence ?quote }")  # makes the index, if there is none
    values = hardest_values(folder, arguments.names)
    line = "{:<20} {:>6.2f} {:>6.2f} {:>7,}  {}".format
    print(f"{'':<20} {'CPU s':>6} {'clock':>6} {'rows':>7}  slowest for")
    too_slow = []
    for query in shipped_queries().values():
        if not query.needs_service:
            measured = slowest(folder, query, values)
            print(line(query.name, *measured), flush=True)
            too_slow += [query.name] * (measured[0] >= LIMIT_SECONDS)
    analyses = {
        "trends": partial(kgbuild.trends, folder),
        "trends NAME...": partial(kgbuild.trends, folder, values["name"]),
        "impact": partial(kgbuild.impact, folder),
        "recommend METHOD": partial(kgbuild.recommend, folder, values["name"][0]),
        "recommend TASK": partial(kgbuild.recommend, folder, values["field"][-1]),
    }
    if arguments.draft:
        analyses["recommend --draft"] = partial(kgbuild.recommend, folder, draft=arguments.draft)
    for name, call in analyses.items():
        print(line(name, *timed(call), ""), flush=True)
    sys.exit(f"Over {LIMIT_SECONDS:.0f} s: {', '.join(too_slow)}" if too_slow else 0)


if __name__ == "__main__":
    main()
