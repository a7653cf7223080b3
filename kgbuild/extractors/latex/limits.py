"""What a source may cost. Each limit is far above what real papers need."""

MAX_FILE_BYTES = 5_000_000
MAX_BIB_BYTES = 100_000_000  # many papers carry the whole ACL Anthology; only cited entries are parsed
MAX_INPUT_DEPTH = 20
MAX_NESTING = 60  # groups and environments
MAX_EXPANSIONS = 200_000  # uses of macros
MAX_TOKENS = 1_500_000  # from files and macros together
MAX_CHARACTERS = 2_000_000  # once macros are expanded
MAX_REFERENCES = 5_000
MAX_READS_PER_CHARACTER = 3  # by the parser, which needs about one


def most_bytes(name: str) -> int:
    return MAX_BIB_BYTES if name.lower().endswith(".bib") else MAX_FILE_BYTES
