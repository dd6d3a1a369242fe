"""Categories of the style space: full structures, and open ones that fix only a prefix."""

from collections.abc import Collection

ANY = "..."
_OPENING_LABELS = 2


def open_category(structure: str) -> str:
    """The category of every structure that begins as this one does."""
    return " ".join([*structure.split()[:_OPENING_LABELS], ANY])


def is_open(category: str) -> bool:
    return category.endswith(ANY)


def category_of(structure: str, known: Collection[str]) -> str | None:
    return next((name for name in (structure, open_category(structure)) if name in known), None)


def fits(structure: str, category: str) -> bool:
    return category in (structure, open_category(structure), ANY)
