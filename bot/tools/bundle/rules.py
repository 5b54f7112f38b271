"""A platform's rules for uploads."""

from __future__ import annotations

from bot.errors import FourcastError


class BundleError(FourcastError):
    """An upload that cannot be made, or that would break a rule of its platform."""


def require(holds: bool, rule: str, found: str) -> None:
    if not holds:
        raise BundleError(f"broken rule: {rule}; {found}")
