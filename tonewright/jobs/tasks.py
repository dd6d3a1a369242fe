"""What is to be done for each product, given what an editor has already decided."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from modeling_styled2t.text_pairs import Pair
from tonewright_io.catalogue import Catalogue
from tonewright_io.descriptions import mining
from tonewright_io.descriptions.blocks import plain_lines
from tonewright_io.fields import Field
from tonewright_io.products import Product

from .decisions import Decision, Verdict
from .options import DescribeOptions


@dataclass(frozen=True)
class Task:
    product: Product
    pairs: list[Pair]  # with any that were mined from the old description
    # The shop's own texts. Where it has imported an approved text, these are the ones before it,
    # so that a new text does not build on our earlier one and its outdated facts.
    old: Mapping[Field, str]
    key: str = ""
    decision: Decision | None = None  # set while it stands: the product then gets no new text

    @classmethod
    def of(cls, product: Product, key: str = "", decision: Decision | None = None) -> "Task":
        if decision is None or product.error:
            return cls(product, product.pairs, product.old, key)
        old = dict(product.old) | {
            field: cell
            for field, cell in decision.old.items()
            if field in product.old
            if _read_alike(
                product.old[field], decision.texts.get(field), decision.replaces.get(field)
            )
        }
        stands = decision.verdict is Verdict.EDITED or not decision.changed_facts(product.pairs)
        stands &= decision.verdict is not Verdict.UNDECIDED
        return cls(product, product.pairs, old, key, decision if stands else None)

    def with_mined_facts(self, options: DescribeOptions) -> "Task":
        if not options.facts_from_description or self.error:
            return self
        own = self.product.pairs
        return replace(self, pairs=[*own, *mining.mine_facts(self.old[Field.DESCRIPTION], own)])

    @property
    def id(self) -> str:
        return self.product.id

    @property
    def error(self) -> str | None:
        return self.product.error

    @property
    def changed_facts(self) -> str:
        """What has changed since a hand edit. Such a text is flagged, and never overwritten."""
        return self.decision.changed_facts(self.product.pairs) if self.decision else ""

    @property
    def decided_cells(self) -> dict[Field, str]:
        """The decided texts that the shop has yet to import. One that it changed since, stays."""
        decision, now = self.decision, self.product.old
        if decision is None or self.changed_facts:
            return {}
        return {
            field: text
            for field, text in decision.texts.items()
            if field in now and text != now[field]
            if _read_alike(now[field], decision.replaces.get(field, decision.old.get(field, "")))
        }


def _read_alike(cell: str, *others: str | None) -> bool:
    """Shops tidy the markup of what they import, so only the text and its links are compared."""

    def content(source: str) -> tuple[list[str], list[str]]:
        return plain_lines(source).split(), re.findall(r"//[^\s\"'<>]+", html.unescape(source))

    return any(o is not None and (o == cell or content(o) == content(cell)) for o in others)


def title_of(product: Product) -> str:
    return mining.title_of(product.pairs) or product.id


def product_keys(catalogue: Catalogue) -> Iterator[str]:
    """What each product is known by in next month's export: its id, or failing that its title."""
    by_row = (product.id in map(str, product.rows) for product in catalogue.products)
    has_ids = catalogue.table.column("id", "sku") is not None or not all(by_row)
    seen = Counter[str]()
    for product in catalogue.products:
        key = product.id if has_ids else title_of(product)
        seen[key] += 1
        yield key if seen[key] == 1 else f"{key} #{seen[key]}"


def tasks_of(catalogue: Catalogue, decisions: Mapping[str, Decision]) -> Iterator[Task]:
    for key, product in zip(product_keys(catalogue), catalogue.products, strict=True):
        yield Task.of(product, key, decisions.get(key))
