"""Train a whole set of models, each stage on the answers of the one before."""

import hashlib
import logging
import shutil
from pathlib import Path

from transformers import AutoModel

from kgbuild.inference.folder import ModelFolder
from kgbuild.ner.tagger import Tagger
from kgbuild.training.cards import write_card
from kgbuild.training.comparisons import score_comparisons, train_comparisons
from kgbuild.training.corpus import Corpus
from kgbuild.training.marked import MarkedTrainer
from kgbuild.training.networks import reduced
from kgbuild.training.tagger import score_tagger, train_tagger
from kgbuild.training.teacher import load_tokenizer
from kgbuild.training.usage import Example, score_mention_roles, score_usage, train_usage
from kgbuild.usage.decision import UsageModel

log = logging.getLogger(__name__)


def train_models(data: Path, output: Path, encoder: str, effort: float, given_tagger: ModelFolder | None) -> None:
    """Models are built among the checkpoints and copied out last, so a failed run leaves the old set whole."""
    corpus = Corpus(data)
    papers, dev = corpus.training_papers(), corpus.dev_papers()
    tokenizer = load_tokenizer(encoder)
    labels = [(paper.id, paper.labels, sorted(map(sorted, paper.compared))) for paper in papers]
    shown_encoder = Path(encoder).name if Path(encoder).is_dir() else encoder
    command = f"kgbuild train DATA -o MODELS --encoder {shown_encoder} --effort {effort:g}"

    work = _checkpoints(output, "tagger", encoder, effort, labels, sorted(corpus.excluded))
    tagger_folder = given_tagger or train_tagger(corpus, encoder, tokenizer, effort, work / "tagger", work)
    tagger = Tagger(tagger_folder)
    if not given_tagger:
        write_card(tagger_folder, shown_encoder, command, score_tagger(corpus, tagger))

    command += " --tagger MODELS/tagger" if given_tagger else ""
    work = _checkpoints(output, "decisions", work.name, tagger_folder.version)
    trainer = MarkedTrainer(
        tokenizer, reduced(AutoModel.from_pretrained(encoder).get_input_embeddings().weight), effort
    )
    usage, held_out = train_usage(
        corpus, [Example.of(paper, tagger) for paper in papers], trainer, work / "usage", work
    )
    model = UsageModel(usage)
    decided = [model(paper.paper, Example.of(paper, tagger).candidates) for paper in dev]
    scores = score_usage(dev, decided, "dev papers") | score_usage(
        papers, held_out, "cross-validated on training papers"
    )
    write_card(usage, shown_encoder, command, scores | score_mention_roles(corpus, usage))

    comparisons = train_comparisons(corpus, held_out, trainer, work / "comparisons", work)
    write_card(comparisons, shown_encoder, command, score_comparisons(corpus, decided, comparisons))

    for folder in (tagger_folder, usage, comparisons):
        if folder.path.resolve() != (output / folder.stage).resolve():
            shutil.copytree(folder.path, output / folder.stage, dirs_exist_ok=True, copy_function=shutil.copyfile)


def _checkpoints(output: Path, name: str, *settings: object) -> Path:
    """Other settings or labels get another folder, so they never resume from the wrong weights."""
    folder = output / ".checkpoints" / f"{name}-{hashlib.sha256(repr(settings).encode()).hexdigest()[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
