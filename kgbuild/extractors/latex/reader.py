"""LaTeX source, as arXiv serves it, to a Draft. Nothing is run, and only the given files are read."""

from collections.abc import Mapping

from kgbuild.errors import PaperError
from kgbuild.extractors.draft import Draft
from kgbuild.extractors.latex.files import SOURCE_ENDINGS, Files, is_main_file

__all__ = ["SOURCE_ENDINGS", "is_main_file", "read_latex"]


def read_latex(files: Mapping[str, bytes]) -> Draft:
    """`files` maps relative POSIX paths to contents. The main file is chosen from among them."""
    from kgbuild.extractors.latex.source import draft_of

    try:
        return draft_of(Files(files))
    except RecursionError:  # optional arguments nest without braces, so they escape the count
        raise PaperError("LaTeX arguments are nested too deeply") from None
