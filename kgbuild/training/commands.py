"""What `train` and `evaluate` do: check the arguments, then hand over to a trainer."""

import shlex
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from kgbuild.errors import UsageError
from kgbuild.extractors.grobid import Grobid
from kgbuild.ner.crf import CRF
from kgbuild.ner.tagger import Tagger
from kgbuild.pipeline.models import STAGES, chosen_models, open_models
from kgbuild.pipeline.reading import readable_papers
from kgbuild.results import QueryResult
from kgbuild.training.cards import Card, check_replaceable, install
from kgbuild.training.corpus import Corpus
from kgbuild.training.published import tse_ner
from kgbuild.training.published.classifiers import train_classifier
from kgbuild.training.published.embedder import Embedder
from kgbuild.training.published.evaluation import COLUMNS, Row, names_table, usage_table
from kgbuild.training.recipe import Recipe
from kgbuild.usage.published import CLASSIFIERS
from kgbuild.usage.roles import RoleModel

_TABLES = ("names", "usage")


def train_default_models(
    data: Path, output: Path, labels: Sequence[Path], keep: Sequence[str], encoder: str, effort: float
) -> None:
    chosen = chosen_models(keep)
    folders = open_models(chosen, chosen).folders
    if not chosen.keys() <= {"tagger", "roles"} or any(one.architecture for one in folders.values()):
        raise UsageError("--keep takes tagger=NAME_OR_DIR or roles=NAME_OR_DIR, of the default design")
    for stage in STAGES:
        check_replaceable(output, stage, None)
    options = [f"--effort {effort:g}", *(f"--labels {shlex.quote(file.name)}" for file in labels)]
    options += [f"--keep {stage}=MODELS" for stage in chosen]
    recipe = Recipe(Corpus(data, labels), output, effort, Card(encoder, " ".join(options)))
    recipe.train(folders)


def train_seeded_names(
    papers: Sequence[Path],
    output: Path,
    seed_files: Mapping[str, Path],
    known_file: Path | None,
    rounds: int,
    grobid: str | None,
    encoder: str,
    effort: float,
) -> None:
    if not seed_files or rounds < 1:
        raise UsageError("TSE-NER needs --seeds TYPE=FILE and at least one round")
    if absent := [path for path in papers if not path.exists()]:
        raise UsageError(f"there are no papers at {absent[0]}")
    seeds = {tse_ner.check_type(name.lower()): tse_ner.read_names(file) for name, file in seed_files.items()}
    known = tse_ner.read_names(known_file) if known_file else []
    options = [f"--effort {effort:g} --rounds {rounds}", *(f"--seeds {name}=FILE" for name in seeds)]
    options += ["--known-names FILE"] if known else []
    check_replaceable(output, "names", CRF)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        texts = readable_papers(papers, output, Grobid(grobid) if grobid else None)
        folder = tse_ner.train_tse_ner(texts, seeds, known, rounds, Embedder(encoder), effort, Path(scratch))
        Card(encoder, " ".join(options)).write(folder, {}, tse_ner.PURPOSE, ["seeds"])
        install(folder, output)


def train_published_classifier(data: Path, output: Path, name: str, context: bool, encoder: str, effort: float) -> None:
    if name not in CLASSIFIERS:
        raise UsageError(f"--classifier takes one of {', '.join(CLASSIFIERS)}, not '{name}'")
    check_replaceable(output, "roles", name)
    card = Card(encoder, f"--effort {effort:g} --classifier {name}" + " --context" * context)
    train_classifier(Corpus(data), name, context, output, effort, card)


def evaluation(data: Path, only: Sequence[str], models: Sequence[str], encoder: str, effort: float) -> QueryResult:
    if unknown := sorted(set(only) - set(_TABLES)):
        raise UsageError(f"--only takes {' or '.join(_TABLES)}, not '{unknown[0]}'")
    folders = open_models(chosen_models(models)).folders
    if folders["roles"].architecture or folders["names"].architecture:
        raise UsageError("--model takes models of the default design here; the published ones are trained afresh")
    corpus, embedder = Corpus(data), Embedder(encoder)
    rows: list[Row] = []
    if "names" in (only or _TABLES):
        rows += names_table(corpus, Tagger(folders["tagger"]), embedder, effort)
    if "usage" in (only or _TABLES):
        rows += usage_table(corpus, RoleModel(folders["roles"]), embedder, effort)
    return QueryResult(columns=COLUMNS, rows=tuple(rows))
