"""Trends, impact and recommendations."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild.api.arguments import PathLike, several, writing_to
from kgbuild.api.building import annotate
from kgbuild.errors import KgbuildError, UsageError
from kgbuild.results import QueryResult, Value

if TYPE_CHECKING:
    from kgbuild.analysis.corpus import Corpus


def trends(
    source: PathLike,
    names: str | Iterable[str] = (),
    *,
    study: str | None = None,
    field: str | None = None,
    output: PathLike | None = None,
    graph: str | None = None,
) -> QueryResult:
    """The use of each name per year; with no names, of the five most used things.

    `study` is "mentions", "field" or "datasets". `field` keeps only the papers of a field of study or a task.
    `output` is a .png or .svg file for a chart.
    """
    from kgbuild.analysis.trends import chosen_study, trends_of

    study = chosen_study(study, field)
    picture_format = "" if output is None else Path(output).suffix.lower().removeprefix(".")
    if output is not None and picture_format not in ("png", "svg"):
        raise UsageError(f"a chart's file ends in .png or .svg, unlike {os.fspath(output)}; --format csv prints CSV")
    corpus = _corpus(source, graph)
    found = trends_of(corpus, study, several(names), field)
    hint = None if found else "No paper of known year has anything to count."
    if found and (undated := list(corpus.years.values()).count(None)):
        hint = f"Papers of unknown year are left out: {undated:,} of {len(corpus.years):,} in the graph."
    if output is not None:
        from kgbuild.analysis.chart import chart

        if not found:
            raise KgbuildError(f"{os.fspath(output)} was not written. {hint}")
        with writing_to(output):
            Path(output).write_bytes(chart(found, study, field, picture_format))
    rows: list[Sequence[Value]] = [
        (trend.thing.label, one.year, one.using, one.out_of, *_rounded(one.share, *one.interval), one.is_too_few)
        for trend in found
        for one in trend.points
    ]
    return _result("name year using out_of share low high too_few", rows, hint)


def impact(
    source: PathLike,
    names: str | Iterable[str] = (),
    *,
    kind: str | None = None,
    citations: str | None = None,
    limit: int = 20,
    graph: str | None = None,
) -> QueryResult:
    """The h-index of each name; with no names, the `limit` highest, or all for 0.

    `kind` is "method" or "dataset". `citations` is "corpus" or "metadata".
    """
    from kgbuild.analysis.impact import citations_of, impacts

    corpus, asked = _corpus(source, graph), several(names)
    cited = citations_of(corpus, citations)
    origin = cited.source if cited.counts else None
    rows: list[Sequence[Value]] = [
        (
            *(one.thing.label, one.thing.kind, one.h_index, one.papers, one.citations, origin),
            *((one.credit.title, one.credit.year, "; ".join(one.credit.authors) or None) if one.credit else [None] * 3),
        )
        for one in impacts(corpus, cited, asked, kind, 0 if asked else _checked(limit))
    ]
    if not rows:
        hint = f"No paper uses a {kind or 'method or dataset'}."
    elif not cited.counts:
        lacking = {None: "citations", "corpus": "citations between its papers", "metadata": "citation counts"}
        hint = f"The graph has no {lacking[citations]}, so there is no h-index. The order is by use."
    elif cited.source == "corpus":
        hint = f"Citations are those among the graph's {len(corpus.years):,} papers, so far fewer than the world's."
    else:
        hint = (
            f"Citations are from metadata, which has a count for {len(cited.counts):,} of {len(corpus.years):,} papers."
        )
    return _result("name kind h_index papers citations citations_from introduced_in year authors", rows, hint)


def recommend(
    source: PathLike,
    names: str | Iterable[str] = (),
    *,
    draft: PathLike | None = None,
    limit: int = 10,
    model: PathLike | Iterable[PathLike] = (),
    grobid: str | None = None,
    graph: str | None = None,
) -> QueryResult:
    """The datasets and baselines of the papers that have all the names, or that are most like the file `draft`.

    `limit` is for each of the two kinds; 0 gives all. `model` and `grobid` are as for `annotate`.
    """
    from kgbuild.analysis.recommend import reason, suggestions
    from kgbuild.analysis.similar import Likeness

    asked, limit = several(names), _checked(limit)
    if bool(asked) == (draft is not None):
        raise UsageError("give either the name of a task or method, or --draft FILE")
    likeness = Likeness(_corpus(source, graph))
    if draft is not None:
        neighbours = likeness.nearest(likeness.profile(annotate(draft, model=model, grobid=grobid)))
        hint = f"No other paper in the graph shares a method, dataset or task with {os.fspath(draft)}."
    else:
        try:
            named = likeness.corpus.named(asked, ("task", "method", "dataset", "entity"))
        except UsageError as error:
            if file := next(filter(os.path.isfile, asked), None):
                raise UsageError(f"{file} is a file; write --draft {file}") from error
            raise
        neighbours = likeness.around(list(named.values()))
        hint = f"There are no papers {neighbours.description}."
    if neighbours.weights:
        hint = f"The papers {neighbours.description} have no other datasets or baselines."
    rows: list[Sequence[Value]] = [
        (one.kind, one.thing.label, *_rounded(one.score), len(one.papers), reason(likeness, neighbours, one))
        for one in suggestions(likeness, neighbours, limit)
    ]
    return _result("kind name score papers reason", rows, None if rows else hint)


def _corpus(source: PathLike, graph: str | None) -> "Corpus":
    from kgbuild.analysis.corpus import Corpus
    from kgbuild.stores.source import open_store

    corpus = Corpus(open_store(os.fspath(source), graph))
    if not corpus.years:
        raise KgbuildError("the graph has no papers; at an endpoint, name the right graph with --graph")
    return corpus


def _checked(limit: int) -> int:
    if limit < 0:
        raise UsageError(f"the limit must be 0 or more, not {limit}")
    return limit


def _rounded(*shares: float) -> list[float]:
    return [round(share, 3) for share in shares]


def _result(header: str, rows: Iterable[Sequence[Value]], hint: str | None) -> QueryResult:
    columns = tuple(header.split())
    return QueryResult(columns=columns, rows=tuple(dict(zip(columns, row, strict=True)) for row in rows), hint=hint)
