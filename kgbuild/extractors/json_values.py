"""JSON from other tools, where any value may be missing or of another type."""

import json
from typing import Any

from kgbuild.errors import PaperError

LARGEST_JSON = 100 * 2**20  # bytes, of a document or of one line of JSON Lines

Record = dict[str, Any]


def parse_record(text: str) -> Record:
    """The one object that the text holds."""
    try:
        value = json.loads(text, strict=False, parse_float=_number)
    except RecursionError as error:
        raise PaperError("the JSON is nested deeper than the parser's limit") from error
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text[error.pos] == "{":
            raise PaperError("JSON Lines with several records, where one paper was expected") from error
        if error.pos >= len(text) or error.msg.startswith("Unterminated"):
            raise PaperError("the JSON is cut off") from error
        raise PaperError(f"the JSON is damaged: {error}") from error
    except ValueError as error:
        raise PaperError("the JSON is damaged: a number is too long") from error
    if isinstance(value, list) and len(records(value)) > 1:
        raise PaperError(
            f"a JSON array of {len(value):,} items; if they are papers, save them one to a line (JSON Lines)"
        )
    return record(value[0] if isinstance(value, list) and value else value)


def record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def records(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    """A text, a whole number's digits, or the words of a list."""
    items = value if isinstance(value, list) else [value]
    return " ".join(str(item) for item in items if type(item) in (str, int))


def integer(value: object, default: int) -> int:
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    return value if type(value) is int else default


def _number(written: str) -> int | float:
    """pandas writes 2016.0 for 2016."""
    number = float(written)
    return int(number) if number.is_integer() else number
