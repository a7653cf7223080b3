"""Score the teacher on the mentions of Färber et al., whose conventions are not the product's.

They call a mention used only where its own sentence says so, which a heading or a dataset's description does not.
"""

import copy
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from tokenizers import Tokenizer

from kgbuild.inference.marked import FIRST
from kgbuild.training.cards import Scores
from kgbuild.training.public_sets import Span
from kgbuild.training.role_teacher import RoleSentence, RoleTeacher, role_answers, train_role_teacher
from kgbuild.training.usage_set import (
    AUTHORS_SPLIT,
    USAGE_KINDS,
    UsageExample,
    rows_of,
    split_scores,
    usage_score,
)
from kgbuild.training.windows import IGNORED


def encoded(example: UsageExample, tokenizer: Tokenizer) -> RoleSentence:
    return RoleSentence.of(example.passage, [example.mention[:2]], tokenizer, [(IGNORED, int(example.used))])


def _in_context(example: UsageExample) -> UsageExample:
    before = example.before[-200:] + " "
    passage = replace(example.passage, text=f"{before}{example.passage.text} {example.after[:200]}")
    start, end, kind = example.mention
    return replace(example, passage=passage, mention=Span(len(before) + start, len(before) + end, kind))


def score_teacher(network: RoleTeacher, examples: list[UsageExample], tokenizer: Tokenizer) -> Scores:
    return split_scores("Teacher", examples, lambda rows: (_log_odds(network, rows, tokenizer) > 0).tolist())


def score_ensemble(
    network: RoleTeacher, examples: list[UsageExample], tokenizer: Tokenizer, effort: float, met: set[str]
) -> Scores:
    """The teacher, a copy tuned on the authors' training rows in their context, and a linear model of words.

    `met` are the papers that the teacher read with whole-paper labels, though never with a test row's label.
    """
    training = [one for one in examples if AUTHORS_SPLIT not in one.tested_in]
    sentences = [encoded(_in_context(one), tokenizer) for one in training]
    tuned = train_role_teacher(copy.deepcopy(network.teacher), sentences, 2 * effort, None)
    words = TfidfVectorizer(analyzer=_cues, min_df=2, sublinear_tf=True)
    linear = make_pipeline(words, LogisticRegression(C=5, class_weight="balanced"))
    linear.fit(training, [one.used for one in training])
    scores = {}
    for kind in USAGE_KINDS:
        rows = rows_of(examples, kind, AUTHORS_SPLIT, test=True)
        odds = _log_odds(network, rows, tokenizer) + _log_odds(tuned, list(map(_in_context, rows)), tokenizer)
        odds = odds / 3 + linear.decision_function(rows)
        # The test rows are balanced; the training rows are not.
        used = 1 / (1 + np.exp(-odds)) > fmean(one.used for one in training if one.mention.kind is kind)
        name = f"Teacher in an ensemble: used {kind} mentions of Färber et al., {AUTHORS_SPLIT}"
        scores[name] = usage_score(rows, used.tolist())
        unmet = [at for at, one in enumerate(rows) if one.paper not in met]
        scores[f"{name}, less the papers with whole-paper labels"] = usage_score(
            [rows[at] for at in unmet], used[unmet].tolist()
        )
    return scores


def _log_odds(network: RoleTeacher, examples: Sequence[UsageExample], tokenizer: Tokenizer) -> NDArray[np.float64]:
    answers = role_answers(network, [encoded(one, tokenizer) for one in examples])
    used = np.clip([answer[0, -1] for answer in answers], 1e-4, 1 - 1e-4)
    odds: NDArray[np.float64] = np.log(used / (1 - used))
    return odds


def _cues(example: UsageExample) -> list[str]:
    words = re.findall(r"\w+|⟦.⟧", example.marked.text.lower())
    at = words.index(FIRST.lower())
    return [
        *words,
        *map(" ".join, pairwise(words)),
        *(f"before {word}" for word in words[max(0, at - 4) : at]),
        *(f"after {word}" for word in words[at + 1 : at + 3]),
        *(f"section {word}" for word in example.passage.section.lower().split()),
        *(f"context {word}" for word in re.findall(r"\w+", f"{example.before} {example.after}".lower())),
        f"part {example.passage.part}",
        f"length {len(words) // 8}",
        f"kind {example.mention.kind}",
    ]
