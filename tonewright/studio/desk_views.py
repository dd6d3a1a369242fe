"""What the desk's page shows, as data for desk.js. Keys that end in `html` are escaped here."""

from collections import Counter
from dataclasses import asdict
from html import escape
from typing import Any

from tonewright_io.fields import Field

from ..jobs.desk.editing import editable
from ..jobs.desk.entries import Entry
from ..jobs.desk.review import Desk
from ..jobs.highlighting import marked_description
from ..jobs.tasks import title_of
from .wording import with_control_names

PAGE = 50  # products
_LABELS = {
    Field.DESCRIPTION: "Description",
    Field.SEO_TITLE: "SEO title",
    Field.SEO_DESCRIPTION: "Meta description",
    Field.SHORT_DESCRIPTION: "Short description",
}


def _text_view(desk: Desk, entry: Entry, field: Field) -> dict[str, Any]:
    old, new = entry.task.product.old[field], entry.cells.get(field)
    pairs = entry.result.get("pairs", entry.task.pairs)
    is_html, cell = desk.catalogue.columns[field].is_html, new or old

    def shown(text: str, *marks: Any) -> str:
        return marked_description(text if is_html else escape(text), *marks)

    return {
        "field": field,
        "label": _LABELS[field],
        "old_html": shown(old),
        "new_html": shown(new, pairs, entry.added, old if is_html else escape(old)) if new else "",
        "typed": editable(cell) if is_html else cell,
        "source": cell if is_html else None,
    }


def _product_view(desk: Desk, key: str) -> dict[str, Any]:
    entry, facts = desk.entries[key], dict[str, list[str]]()
    for name, value in entry.task.product.pairs:
        facts.setdefault(name, []).append(value)
    fields = [f for f in _LABELS if f in desk.options.text_fields() or f in entry.cells]
    decision = entry.task.decision
    return {
        "key": key,
        "id": entry.task.id,
        "title": title_of(entry.task.product),
        "state": entry.state,
        "is_decided": decision is not None,
        "is_imported": bool(decision and decision.texts and not entry.cells),
        "is_unreadable": bool(entry.task.error),
        "changes": entry.draft.changes if entry.draft else {},
        "facts": [[name, " · ".join(values)] for name, values in facts.items()],
        "texts": [_text_view(desk, entry, f) for f in fields if f in desk.catalogue.columns],
        "added": entry.added,
        "warnings": list(map(with_control_names, desk.warnings(key))),
    }


def desk_view(desk: Desk, keys: list[str], key: str | None) -> dict[str, Any]:
    """The page of the list `keys` that holds the product `key`, and that product."""
    first = keys.index(key) // PAGE * PAGE if key in keys else 0
    entries = (desk.entries[listed] for listed in keys[first : first + PAGE])
    catalogue = desk.catalogue
    return {
        "name": desk.folder.path.name,
        "file": desk.settings.name,
        "platform": catalogue.platform,
        "has_import_file": catalogue.has_import_file,
        "options": {**desk.settings.options, "mapping": desk.settings.mapping},
        "notices": [with_control_names(notice.message) for notice in desk.notices],
        "counts": Counter(entry.state for entry in desk.entries.values()),
        "progress": asdict(desk.background.progress),
        "first": first,
        "found": len(keys),
        "rows": [[e.task.key, title_of(e.task.product), e.state] for e in entries],
        "product": None if key is None else _product_view(desk, key),
    }
