"""Time the explorer's pages and search, for one client and for twenty at once.

python benchmarks/explorer.py OUT [--pages N]

Things are drawn as often as papers mention them, so well-known ones with long pages come up as they would for a
reader. No page is asked for twice, so each time is that of a first visit. The server's CPU time is shown on Linux.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import requests

from kgbuild.stores.source import open_store

CLIENTS = 20
MENTIONED = "SELECT ?node (COUNT(*) AS ?papers) WHERE { ?paper :mentions ?node } GROUP BY ?node"
PAPERS = "SELECT ?node ?title WHERE { ?node dcterms:title ?title }"
ARROWS = "SELECT ?from ?to WHERE { ?from :evolvesTo ?to }"


def visits(output: str, number: int) -> list[tuple[str, str]]:
    """Twice `number` addresses of each kind, and a fifth as many roadmaps, in a fixed order."""
    store, chance = open_store(output, evidence=True), random.Random(0)
    weights = dict(sorted((row["node"], row["papers"]) for row in store.query(MENTIONED).rows))
    titles = dict(sorted((row["node"], row["title"]) for row in store.query(PAPERS).rows))
    arrows = sorted((row["from"], row["to"]) for row in store.query(ARROWS).rows)

    def key(iri: str) -> str:
        return iri.rpartition("/")[2]

    def some(kind: str, count: int) -> list[str]:
        nodes = [node for node in weights if f"/{kind}/" in node]
        return [key(node) for node in sorted(nodes, key=lambda node: chance.expovariate(weights[node]))[:count]]

    def typed(text: str) -> str:
        return "/search?" + urlencode({"q": text[: chance.randint(1, 16)], "part": 1})

    count = 2 * number
    papers = chance.choices(list(titles), k=count)
    addresses = {
        "home and lists": [f"{chance.choice(['/', '/methods', '/papers'])}?page={page + 1}" for page in range(count)],
        "method": [f"/method/{name}" for name in some("method", count)],
        "dataset": [f"/dataset/{name}" for name in some("dataset", count)],
        "paper": [f"/paper/{key(paper)}" for paper in dict.fromkeys(papers)],
        "evidence": [f"/link?from={key(a)}&to={key(b)}" for a, b in chance.sample(arrows, min(count, len(arrows)))],
        "search": [typed(text) for text in (*some("method", count), *map(titles.get, papers))],
        "sparql": ["/sparql?" + urlencode({"query": f"SELECT * {{ <{paper}> ?p ?o }}"}) for paper in papers],
        "roadmap": [f"/roadmap/{name}?part=1" for name in some("method", count // 5)],
    }
    return [(kind, address) for kind, listed in addresses.items() for address in chance.sample(listed, len(listed))]


def cpu_seconds(process: int) -> float:
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return float("nan")
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(url: str, process: int, planned: list[tuple[str, str]], clients: int) -> int:
    def visit(planned: tuple[str, str]) -> tuple[str, float, float, bool]:
        started, used = time.perf_counter(), cpu_seconds(process)
        try:
            failed = requests.get(url + planned[1], timeout=300).status_code != 200
        except requests.RequestException:
            failed = True
        return planned[0], 1000 * (time.perf_counter() - started), 1000 * (cpu_seconds(process) - used), failed

    by_kind = defaultdict(list)
    with ThreadPoolExecutor(clients) as threads:
        for kind, *figures in threads.map(visit, random.Random(0).sample(planned, len(planned))):
            by_kind[kind].append(figures)
    print(f"\n{clients} at once     requests  median ms  90% ms  most ms  errors" + "  mean CPU ms" * (clients == 1))
    for kind, rows in sorted(by_kind.items()):
        times, cpu, failures = zip(*rows, strict=True)
        ninth = sorted(times)[len(times) * 9 // 10]
        figures = f"{len(times):7} {statistics.median(times):10.0f} {ninth:7.0f} {max(times):8.0f} {sum(failures):7}"
        print(f"{kind:16}{figures}" + f"{statistics.mean(cpu):13.0f}" * (clients == 1))
    return sum(failed for rows in by_kind.values() for *_, failed in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output")
    parser.add_argument("--pages", type=int, default=50, help="of each kind, in each round")
    arguments = parser.parse_args()
    planned = visits(arguments.output, arguments.pages)
    command = [sys.executable, "-m", "kgbuild", "serve", arguments.output, "--port", "0"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip().rstrip("/")
            print(f"Started in {time.perf_counter() - started:.1f} s ({cpu_seconds(server.pid):.1f} s of CPU)")
            errors = measure(url, server.pid, planned[::2], 1) + measure(url, server.pid, planned[1::2], CLIENTS)
        finally:
            server.terminate()
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
