"""Train a whole set of models, each stage on the answers of those before it."""

import copy
import hashlib
import logging
import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from kgbuild.cantor.extensions import ExtensionModel
from kgbuild.cantor.model import Cantor
from kgbuild.cantor.reader import READER
from kgbuild.cantor.spots import Methods
from kgbuild.inference.folder import ModelFolder
from kgbuild.ner.decision import NameModel
from kgbuild.ner.stream import Stream
from kgbuild.ner.tagger import Tagger
from kgbuild.resources import VERSION, shipped
from kgbuild.training.cantor.examples import TooFewExamples, examples_of
from kgbuild.training.cantor.stage import train_cantor
from kgbuild.training.cards import Card, install
from kgbuild.training.comparisons import score_comparisons, train_comparisons
from kgbuild.training.corpus import Corpus
from kgbuild.training.extensions import score_extensions, train_extensions
from kgbuild.training.marked import MarkedTrainer
from kgbuild.training.names import score_names, train_names
from kgbuild.training.networks import reduced
from kgbuild.training.reader import train_reader
from kgbuild.training.roles import train_roles
from kgbuild.training.tagger import score_tagger, train_tagger
from kgbuild.training.teacher import Teacher, load_tokenizer, tagged_by, teach_papers, teacher_of_public_sets
from kgbuild.training.usage import score_usage, train_usage
from kgbuild.usage.decided import Decided
from kgbuild.usage.decision import UsageModel
from kgbuild.usage.roles import RoleModel

log = logging.getLogger(__name__)

_Names = Sequence[list[Decided]]  # by paper


class Recipe:
    def __init__(self, corpus: Corpus, output: Path, effort: float, card: Card) -> None:
        self._corpus, self._output, self._effort, self._card = corpus, output, effort, card
        self._tokenizer = load_tokenizer(card.encoder)

    def train(self, kept: Mapping[str, ModelFolder]) -> None:
        """Models are built among the checkpoints and copied out last, so a failed run leaves the old set whole."""
        self._corpus.training_papers()  # bad labels should fail now, not in an hour
        tagger = kept.get("tagger")
        teacher = Teacher(self._card.encoder) if tagger else self.teacher()
        tagger = tagger or self.tagger(teacher)
        roles = kept.get("roles") or self.roles(copy.deepcopy(teacher), tagger)
        cantor = kept.get("cantor") or self.cantor()
        for folder in (tagger, roles, cantor, *self.decisions(teacher, tagger, roles, cantor)):
            install(folder, self._output)

    def teacher(self) -> Teacher:
        arguments = self._tokenizer, self._effort
        public = self._checkpoints("public")
        teacher = teacher_of_public_sets(self._corpus, self._card.encoder, *arguments, public)
        teach_papers(teacher, self._corpus, *arguments, self._checkpoints("tagger", self._corpus.labels_digest))
        return teacher

    def tagger(self, teacher: Teacher) -> ModelFolder:
        work = self._checkpoints("tagger", self._corpus.labels_digest)
        folder = train_tagger(self._corpus, teacher, self._tokenizer, self._effort, work)
        scores = score_tagger(self._corpus, lambda stream: tagged_by(teacher, self._tokenizer, stream), "Teacher")
        self._card.write(folder, scores | score_tagger(self._corpus, Tagger(folder), "Shipped"))
        return folder

    def roles(self, teacher: Teacher, tagger: ModelFolder) -> ModelFolder:
        work = self._checkpoints("roles", self._corpus.labels_digest, tagger.version)
        folder, scores = train_roles(self._corpus, teacher, Tagger(tagger), self._tokenizer, self._trainer, work)
        self._card.write(folder, scores)
        return folder

    def cantor(self) -> ModelFolder:
        """The labelled papers stay out, so that the decision on pairs learns how far to trust it on new ones."""
        try:
            examples = examples_of(self._corpus.unlabelled_papers(share=self._effort), self._effort)
        except TooFewExamples as error:
            log.warning("cantor: keeping the default model: %s", error)
            return ModelFolder(shipped("models") / "cantor", "cantor")
        return train_cantor(examples, self._effort, self._checkpoints("cantor"), self._card)

    def decisions(
        self, teacher: Teacher, tagger_folder: ModelFolder, roles: ModelFolder, cantor_folder: ModelFolder
    ) -> list[ModelFolder]:
        work = self._checkpoints("decisions", self._corpus.labels_digest, tagger_folder.version, roles.version)
        papers, dev = self._corpus.training_papers(), self._corpus.dev_papers()
        tagger, role_model = Tagger(tagger_folder), RoleModel(roles)

        log.info("names: deciding on the candidates of %d papers", len(papers))
        shutil.rmtree(work / "names", ignore_errors=True)
        names, named, scores = train_names(papers, tagger, work / "names")
        name_model = NameModel(names)
        dev_named = [name_model(one.paper, tagger(Stream.of(one.paper.passages))) for one in dev]
        self._card.write(names, score_names(dev, dev_named, "dev papers") | scores)

        log.info("usage: deciding on their roles")
        usage, decided = train_usage(papers, named, role_model, work / "usage")
        usage_model = UsageModel(usage)
        dev_decided = [
            usage_model(one.paper, found, role_model(one.paper, found))
            for one, found in zip(dev, dev_named, strict=True)
        ]
        scores = score_usage(papers, decided, "cross-validated on training papers")
        self._card.write(usage, score_usage(dev, dev_decided, "dev papers") | scores)

        links = [self.comparisons(decided, dev_decided, Cantor(cantor_folder), work)]
        if any(one.extends for one in papers):
            links.append(self.extensions(decided, dev_decided, teacher, work))
        else:
            log.info("extensions: the labels have none, so runs will use the default model")
        return [names, usage, *links]

    def comparisons(self, decided: _Names, dev_decided: _Names, cantor: Cantor, work: Path) -> ModelFolder:
        folder = train_comparisons(self._corpus, decided, cantor, self._trainer, work / "comparisons")
        self._card.write(folder, score_comparisons(self._corpus, dev_decided, cantor, folder))
        return folder

    def extensions(self, decided: _Names, dev_decided: _Names, teacher: Teacher, work: Path) -> ModelFolder:
        papers, dev = self._corpus.training_papers(), self._corpus.dev_papers()
        if sentences := self._corpus.labelled_statements():
            train_reader(teacher, sentences, self._tokenizer, self._effort, work / "extensions" / f"{READER}.onnx")
        folder, scores = train_extensions(papers, decided, sentences, self._trainer, work / "extensions")
        links = list(map(ExtensionModel(folder), map(Methods, [one.paper for one in dev], dev_decided)))
        self._card.write(folder, score_extensions(dev, dev_decided, links, "dev papers") | scores)
        return folder

    @cached_property
    def _trainer(self) -> MarkedTrainer:
        return MarkedTrainer(self._tokenizer, reduced(Teacher(self._card.encoder).words.weight), self._effort)

    def _checkpoints(self, name: str, *inputs: object) -> Path:
        """Other settings or data get another folder, so they never resume from the wrong weights."""
        digest = hashlib.sha256(
            repr((VERSION, self._card.encoder, self._effort, self._corpus.files_digest, inputs)).encode()
        ).hexdigest()
        folder = self._output / ".checkpoints" / f"{name}-{digest[:8]}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder
