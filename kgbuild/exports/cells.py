"""Values for CSV."""

from kgbuild.results import Value

_FORMULA_STARTS = ("=", "+", "-", "@")


def inert(value: Value) -> Value:
    """A spreadsheet would run text such as "=1+1" or "+ dropout" as a formula."""
    if isinstance(value, str) and (value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_STARTS)):
        return f"'{value}"
    return value
