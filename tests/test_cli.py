import csv
import json
import shlex
import subprocess
import sys

import pytest
from builders import EXAMPLES


def test_help_loads_nothing_heavy():
    heavy = {"torch", "onnxruntime", "numpy", "rdflib", "pyoxigraph", "lxml", "networkx", "requests"}
    command = [sys.executable, "-X", "importtime", "-m", "kgbuild", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not heavy & loaded


def test_a_run_ends_with_a_summary_and_commands_that_work(cli):
    done = cli("run", EXAMPLES, "-o", "my out")
    assert done.returncode == 0
    assert "Reading papers" in done.stderr
    assert done.stdout.startswith("Read 4 papers.")
    for suggestion in done.stdout.split("Try next:\n")[1].splitlines():
        assert "Adam" in cli(*shlex.split(suggestion)[1:]).stdout


def test_failures_are_shown_and_fail_only_a_strict_run(cli, papers):
    (papers / "empty.xml").touch()
    done = cli("run", "papers", "-o", "out")
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "Read 4 papers, 1 failed.")
    assert "empty.xml: the file is empty" in done.stderr
    assert cli("run", "papers", "-o", "out", "--strict").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("run missing -o out", 1, "missing: cannot open it"),
        ("run missing", 2, "--output"),
        ("run missing -o out --workers 0", 2, "at least 1"),
        ("run missing -o out --base-iri 'a b'", 2, "base IRI"),
        ("run missing -o out --model rolls=x", 2, "no such stage"),
        ("run missing -o out --grobid ftp://x", 2, "GROBID address"),
        ("query nowhere top-methods", 1, "graph.ttl does not exist"),
        ("query nowhere papers-using --param Adam", 2, "--param name=Adam"),
        ("query", 2, "SOURCE and QUERY"),
    ],
)
def test_errors_are_short_and_set_the_exit_code(cli, tmp_path, arguments, code, message):
    done = cli(*shlex.split(arguments))
    assert (done.returncode, done.stdout) == (code, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "out" / "graph.ttl").exists()


def test_text_stays_text_in_every_format(cli, example_run):
    text = '=1+1, "[bold]λ[/]"'

    def printed(output_format):
        query = ("SELECT ($x AS ?x2) {}", "--param", f"x={text}", "--format", output_format)
        return cli("query", example_run.output, *query, PYTHONIOENCODING="ascii").stdout

    assert json.loads(printed("json")) == [{"x2": text}]
    assert list(csv.reader(printed("csv").splitlines())) == [["x2"], [f"'{text}"]]
    assert text in printed("table")


def test_a_cut_answer_says_so(cli, example_run):
    done = cli("query", example_run.output, "top-datasets", "--limit", 1, "--format", "csv")
    assert done.stdout == "dataset,papers\nLightTrap-20K,4\n"
    assert "The first 1 of 3 rows" in done.stderr


def test_listing_and_printing_need_no_graph(cli):
    assert "papers-using" in cli("query", "--list").stdout
    assert (
        'LCASE(COALESCE("GAN", ?alias))' in cli("query", "out", "successors", "--param", "name=GAN", "--print").stdout
    )
