"""What `train` and `evaluate` do: check the arguments, then hand over to a trainer."""

import logging
import shlex
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kgbuild.errors import UsageError
from kgbuild.extractors.grobid import Grobid
from kgbuild.ner.crf import CRF
from kgbuild.ner.tagger import Tagger
from kgbuild.paper import Paper
from kgbuild.pipeline.loose_papers import readable_papers
from kgbuild.pipeline.models import STAGES, chosen_models, open_models
from kgbuild.results import QueryResult
from kgbuild.training.cantor.evaluation import CANTOR_COLUMNS, comparisons_table
from kgbuild.training.cantor.examples import TooFewExamples, examples_of
from kgbuild.training.cantor.stage import train_cantor
from kgbuild.training.cards import Card, check_replaceable, install
from kgbuild.training.corpus import Corpus
from kgbuild.training.published import tse_ner
from kgbuild.training.published.classifiers import train_classifier
from kgbuild.training.published.embedder import Embedder
from kgbuild.training.published.evaluation import COLUMNS, Row, names_table, usage_table
from kgbuild.training.recipe import Recipe
from kgbuild.usage.published import CLASSIFIERS
from kgbuild.usage.roles import RoleModel

log = logging.getLogger(__name__)

_TABLES = ("names", "usage", "comparisons")


def train_default_models(
    data: Path, output: Path, labels: Sequence[Path], keep: Sequence[str], encoder: str, effort: float
) -> None:
    chosen = chosen_models(keep)
    folders = open_models(chosen, chosen).folders
    if not chosen.keys() <= {"tagger", "roles", "cantor"} or any(one.architecture for one in folders.values()):
        raise UsageError("--keep takes tagger=, roles= or cantor=NAME_OR_DIR, of the default design")
    for stage in STAGES:
        check_replaceable(output, stage, None)
    options = [f"--effort {effort:g}", *_as_options(labels)]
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
    seeds = {tse_ner.check_type(name.lower()): tse_ner.read_names(file) for name, file in seed_files.items()}
    known = tse_ner.read_names(known_file) if known_file else []
    options = [f"--effort {effort:g} --rounds {rounds}", *(f"--seeds {name}=FILE" for name in seeds)]
    options += ["--known-names FILE"] if known else []
    texts = _papers(papers, output, grobid)
    check_replaceable(output, "names", CRF)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = tse_ner.train_tse_ner(texts, seeds, known, rounds, Embedder(encoder), effort, Path(scratch))
        Card(encoder, " ".join(options), excludes=False).write(folder, {}, tse_ner.PURPOSE, ["seeds"])
        install(folder, output)


def train_published_classifier(data: Path, output: Path, name: str, context: bool, encoder: str, effort: float) -> None:
    if name not in CLASSIFIERS:
        raise UsageError(f"--classifier takes one of {', '.join(CLASSIFIERS)}, not '{name}'")
    check_replaceable(output, "roles", name)
    card = Card(encoder, f"--effort {effort:g} --classifier {name}" + " --context" * context)
    train_classifier(Corpus(data), name, context, output, effort, card)


def train_cantor_model(
    papers: Sequence[Path], output: Path, labels: Sequence[Path], grobid: str | None, effort: float
) -> None:
    if labels and not _is_training_folder(papers):
        raise UsageError("with --cantor, --labels only names papers of a training folder to leave out")
    check_replaceable(output, "cantor", None)
    examples = examples_of(_unlabelled(papers, output, grobid, labels), effort)
    work = output / ".checkpoints" / f"cantor-{effort:g}"
    work.mkdir(parents=True, exist_ok=True)
    card = Card(
        "", " ".join([f"--cantor --effort {effort:g}", *_as_options(labels)]), excludes=_is_training_folder(papers)
    )
    install(train_cantor(examples, effort, work, card), output)


def _as_options(labels: Sequence[Path]) -> list[str]:
    return [f"--labels {shlex.quote(file.name)}" for file in labels]


def _is_training_folder(paths: Sequence[Path]) -> bool:
    return len(paths) == 1 and (paths[0] / "paper-labels").is_dir()


def _unlabelled(
    paths: Sequence[Path], output: Path | None, grobid: str | None, labels: Sequence[Path] = (), share: float = 1.0
) -> Iterator[Paper]:
    return (
        Corpus(paths[0], labels).unlabelled_papers(share)
        if _is_training_folder(paths)
        else _papers(paths, output, grobid)
    )


def _papers(paths: Sequence[Path], output: Path | None, grobid: str | None) -> Iterator[Paper]:
    if absent := [path for path in paths if not path.exists()]:
        raise UsageError(f"there are no papers at {absent[0]}")
    return readable_papers(paths, output, Grobid(grobid) if grobid else None)


def evaluation(
    data: Path, only: Sequence[str], models: Sequence[str], encoder: str, effort: float, plot: Path | None
) -> QueryResult:
    if unknown := sorted(set(only) - set(_TABLES)):
        raise UsageError(f"--only takes {', '.join(_TABLES)}, not '{unknown[0]}'")
    tables = set(only or _TABLES)
    if plot and (
        "comparisons" not in tables or plot.suffix.lower() not in (".png", ".svg") or not plot.parent.is_dir()
    ):
        raise UsageError(
            f"--plot {plot}: it draws the comparisons table to a .png or .svg file, in a folder that exists"
        )
    folders = open_models(chosen_models(models)).folders
    if folders["roles"].architecture or folders["names"].architecture:
        raise UsageError("--model takes models of the default design here; the published ones are trained afresh")
    rows: list[Row] = []
    if tables & {"names", "usage"}:
        corpus, embedder = Corpus(data), Embedder(encoder)
        rows += names_table(corpus, Tagger(folders["tagger"]), embedder, effort) if "names" in tables else ()
        rows += usage_table(corpus, RoleModel(folders["roles"]), embedder, effort) if "usage" in tables else ()
    columns: tuple[str, ...] = COLUMNS
    if "comparisons" in tables:
        try:
            rows += comparisons_table(examples_of(_unlabelled([data], None, None, share=effort), effort), effort, plot)
            columns = (*COLUMNS[: None if tables - {"comparisons"} else -1], *CANTOR_COLUMNS)
        except TooFewExamples as error:
            if only or plot:
                raise
            log.warning("no comparisons table: %s", error)
    return QueryResult(columns=columns, rows=tuple({column: row.get(column) for column in columns} for row in rows))
