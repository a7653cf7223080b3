"""Trends as a picture."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from kgbuild.analysis.trends import ENOUGH_PAPERS, Point, Trend

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333")  # safe for colour blindness
_MARKERS = "osD^v"
_SETTINGS: Any = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "svg.hashsalt": "kgbuild"}
_WORDS = {
    "mentions": ("Use against mention", "Share of the papers mentioning it that use it"),
    "field": ("Use over time", "Share of papers that use it"),
    "datasets": ("Papers per dataset", "Papers that use it"),
}


def chart(trends: Sequence[Trend], study: str, field: str | None, file_format: str) -> bytes:
    title, measure = _WORDS[study]
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=(9, max(5, 0.4 * len(trends))), layout="constrained")
        axes = figure.add_subplot(ylabel=measure)
        axes.set_title(_printable(f"{title}: {field}" if field else title, 70), pad=12)
        styles = zip(trends, cycle(_COLOURS), cycle(_MARKERS), strict=False)
        keys = [_draw(axes, trend, study == "datasets", colour, marker) for trend, colour, marker in styles]
        labels = [_printable(trend.thing.label, 28) for trend in trends]
        if any(point.is_too_few for trend in trends for point in trend.points):
            keys.append(Line2D([], [], color="grey", marker="o", markerfacecolor="white", linestyle=":"))
            labels.append(f"too few to trust: out of\nfewer than {ENOUGH_PAPERS} papers")
        figure.legend(keys, labels, loc="outside right upper", frameon=False)
        _scale(axes, trends, study)
        picture = io.BytesIO()
        figure.savefig(picture, format=file_format, dpi=150, metadata={"Date": None} if file_format == "svg" else None)
    return picture.getvalue()


def _draw(axes: Axes, trend: Trend, as_counts: bool, colour: str, marker: str) -> Line2D:
    def height(point: Point) -> float:
        return point.using if as_counts else point.share

    for before, after in pairwise(trend.points):
        years = [before.year, after.year]
        is_firm = not (before.is_too_few or after.is_too_few) and after.year == before.year + 1
        style = "-" if is_firm else ":"
        axes.plot(years, [height(before), height(after)], style, color=colour, alpha=1 if is_firm else 0.5)
    for point in trend.points:
        face = "white" if point.is_too_few else colour
        axes.plot(point.year, height(point), marker, color=colour, markerfacecolor=face, markersize=5, clip_on=False)
        if not as_counts and not point.is_too_few:
            axes.vlines(point.year, *point.interval, color=colour, alpha=0.25, linewidth=4)
    return Line2D([], [], color=colour, marker=marker, markersize=5)


def _scale(axes: Axes, trends: Sequence[Trend], study: str) -> None:
    points = [point for trend in trends for point in trend.points]
    axes.set_xlim(min(point.year for point in points) - 0.5, max(point.year for point in points) + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="x", useOffset=False)
    notes = []
    if study != "mentions":  # a fall in a count may only be a year with few papers
        totals = {point.year: f"{point.out_of:,}" for point in points}
        axes.xaxis.set_major_formatter(lambda year, _: f"{year:.0f}\n({totals.get(round(year), 0)})")
        notes.append("In brackets: all papers of that year.")
    if study == "datasets":
        axes.set_ylim(0, max(1, axes.get_ylim()[1]))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        axes.set_ylim(0, 1 if study == "mentions" else min(1, axes.get_ylim()[1]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        if not all(point.is_too_few for point in points):
            notes.append("Bars are 95% intervals.")
    axes.set_xlabel(" ".join(notes), loc="right", color="grey")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)


def _printable(text: str, width: int) -> str:
    """XML has no way to write control characters."""
    return textwrap.fill("".join(one if one.isprintable() else " " for one in text), width, max_lines=3)
