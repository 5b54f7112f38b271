"""Every error that Fourcast raises on purpose."""


class FourcastError(Exception):
    """The base of them all. Its message names the cause."""


class MalformedError(FourcastError, ValueError):
    """Text or data that cannot be read."""


class IllegalError(FourcastError, ValueError):
    """A move or a position that is against the rules."""


class UnsupportedError(FourcastError, ValueError):
    """A size or an option out of range."""


class ResourceError(FourcastError):
    """Memory, an optional package or a program is not to be had."""


class BookError(FourcastError):
    """A book or value table that is damaged or does not fit."""
