"""Where the shipped ontology, queries and models are, in a wheel or in a checkout."""

from pathlib import Path

VERSION = "0.2.0"


def shipped(folder: str) -> Path:
    package = Path(__file__).parent
    return package / "_data" / folder if (package / "_data" / folder).is_dir() else package.parent / folder
