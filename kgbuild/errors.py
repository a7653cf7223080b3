"""The errors that kgbuild raises on purpose. Each message names the input and the cause."""


class KgbuildError(Exception):
    """Something that the user can put right; the message says what."""


class UsageError(KgbuildError):
    """An argument or option is wrong."""


class PaperError(KgbuildError):
    """One input cannot be read. A run records it and goes on."""
