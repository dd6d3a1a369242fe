"""From the model's listing to a product's result record, and to the cells that its file gains."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from textwrap import shorten
from typing import Any

from modeling_styled2t.listing_details import details_of, listing_text
from modeling_styled2t.text_mentions import mentions
from modeling_styled2t.text_pairs import Pair
from tonewright_io.catalogue import Catalogue
from tonewright_io.descriptions.blocks import plain_lines
from tonewright_io.descriptions.markup import as_html
from tonewright_io.descriptions.refresh import listing_cell, needs_paragraph, refresh
from tonewright_io.errors import InputError
from tonewright_io.fields import Field
from tonewright_io.notices import Notice, NoticeKind, join_names
from tonewright_io.write_back import stored_cell

from .options import DescribeOptions
from .outcomes import Outcome, Record, Status
from .search_fields import SearchFields
from .tasks import Task

_LONGEST_QUOTE = 70  # characters of each lost block that a warning names


def flag_name(field: Field) -> str:
    return field.replace("_", "-")


class TextWriter:
    """Unless it `writes_back`, the result records are the output, and each has a whole listing."""

    def __init__(
        self,
        catalogue: Catalogue,
        options: DescribeOptions,
        writes_back: bool,
        search_fields: SearchFields | None = None,
    ) -> None:
        self._catalogue, self._options, self.writes_back = catalogue, options, writes_back
        self._fields = options.text_fields()
        self.notices = list(catalogue.notices)
        if writes_back and (lacking := [f for f in self._fields if f not in catalogue.columns]):
            names, shop = tuple(map(flag_name, lacking)), catalogue.platform
            message = f"Not written, as {shop} has no column for it: {join_names(names)}."
            self.notices.append(Notice(NoticeKind.NO_COLUMN_FOR_FIELD, message, names))
            self._fields = [field for field in self._fields if field not in lacking]
            if not self._fields:
                raise InputError(f"{message} Choose another in --fields.")
        self._search_fields = search_fields or SearchFields(options.ban or ())
        self._has_old = False
        for product in catalogue.products if search_fields is None else ():
            self._has_old |= bool(product.old[Field.DESCRIPTION])
            if writes_back and not options.replace:
                self.reserve(product.old)

    def reserve(self, texts: Mapping[Any, Any], pairs: Sequence[Pair] = ()) -> None:
        """No other product's search fields may repeat these."""
        for field in self._fields:
            if field is not Field.DESCRIPTION and texts.get(field):
                self._search_fields.reserve(field, plain_lines(texts[field]), pairs)

    def _open_fields(self, task: Task) -> list[Field]:
        """The fields that may get a new text."""

        def is_open(field: Field) -> bool:
            if not plain_lines(task.old.get(field, "")):
                return True
            if self._options.only_missing:
                return False
            return field is Field.DESCRIPTION or self._options.replace or not self.writes_back

        return [] if task.decision else list(filter(is_open, self._fields))

    def skips(self, task: Task) -> bool:
        return not self._open_fields(task)

    def needs_model(self, task: Task) -> bool:
        """A description that has prose gains only details, which need no model."""
        fields, options = self._open_fields(task), self._options
        if task.error or not fields:
            return False
        only_joins = fields == [Field.DESCRIPTION] and self.writes_back
        if not only_joins or options.ban or options.max_chars:
            return True
        return needs_paragraph(task.old[Field.DESCRIPTION], task.pairs, options.mode())

    def finish(self, task: Task, listing: Record) -> Outcome:
        """`listing` is the pipeline's result, which is empty unless the task `needs_model`."""
        row = {"id": task.id, **listing, "pairs": list(map(list, task.pairs))}
        if self.skips(task):
            outcome = self._without_new_text(task, row)
        elif task.error or (self.needs_model(task) and not row["text"]):
            warnings = [task.error] if task.error else row["warnings"] or ["no text"]
            outcome = Outcome(Status.FAILED, row | {"warnings": warnings})
        else:
            outcome = self._with_new_text(task, row)
        outcome = self._checked_against_file(task, outcome)
        return replace(outcome, result=outcome.result | self._further_keys(task, outcome))

    def _without_new_text(self, task: Task, row: Record) -> Outcome:
        cells = {field: text for field, text in task.decided_cells.items() if field in self._fields}
        self.reserve(cells)
        text = plain_lines(cells.get(Field.DESCRIPTION, task.product.old[Field.DESCRIPTION]))
        row |= {"text": text, "paragraph": text, "style": None, "coverage": None, "warnings": []}
        if task.changed_facts:
            row["warnings"] = [f"edited by hand, and its facts have changed: {task.changed_facts}"]
        if cells and task.decision:
            row["added"] = task.decision.added
        return Outcome(Status.WRITTEN if cells else Status.KEPT, row, cells)

    def _with_new_text(self, task: Task, row: Record) -> Outcome:
        if not self.needs_model(task):
            details = details_of(task.pairs)
            row |= {"text": listing_text("", details), "details": list(map(list, details))}
            row |= {"coverage": 1.0, "warnings": []}
        cells, warnings = {}, list(row["warnings"])
        for field in self._open_fields(task):
            write = self._description if field is Field.DESCRIPTION else self._search_field
            cell, more = write(task, row, field)
            warnings += more
            if cell and cell != task.product.old.get(field):
                cells[field] = cell
        if Field.DESCRIPTION in cells:
            warnings += [notice.message for notice in task.product.notices]
        status = Status.WRITTEN if cells or not self.writes_back else Status.KEPT
        return Outcome(status, row | {"warnings": warnings}, cells)

    def _description(self, task: Task, row: Record, field: Field) -> tuple[str, list[str]]:
        old, pairs, options = task.old[field], task.pairs, self._options
        listing = row["paragraph"], row["details"]
        is_html = self._catalogue.columns[field].is_html
        if not old and (options.max_chars or options.layout == "paragraph"):
            return listing_cell(*listing, is_html), []
        if row["coverage"] < 1:  # what a ban or a length limit left out must stay out
            pairs = [p for p, at in zip(pairs, mentions(row["text"], pairs), strict=True) if at]
        new = refresh(old, pairs, *listing, options.mode(), is_html)
        warnings = []
        if new.lost:
            lost = "; ".join(shorten(text, _LONGEST_QUOTE, placeholder="…") for text in new.lost)
            warnings.append(f"drops from the old description: {lost}")
        if new.repeated_labels:
            labels = ", ".join(new.repeated_labels)
            warnings.append(f"the old description gives another value for: {labels}")
        return new.cell, warnings

    def _search_field(self, task: Task, row: Record, field: Field) -> tuple[str, list[str]]:
        try:
            text = self._search_fields.write(field, row, task.product.keywords)
        except LookupError as reason:
            return "", [f"no {flag_name(field)}: {reason}"]
        row[field.value], old = text, plain_lines(task.old.get(field, ""))
        column = self._catalogue.columns.get(field)
        if old and not self._options.replace:
            return "", []
        warnings = [f"drops the old {flag_name(field)}: {old}"] if old and old != text else []
        return as_html(text) if column and column.is_html else text, warnings

    def _checked_against_file(self, task: Task, outcome: Outcome) -> Outcome:
        """A product fails if its file cannot hold its texts."""
        try:
            for field, text in outcome.cells.items() if self.writes_back else ():
                stored_cell(self._catalogue, task.product, field, text)
        except ValueError as error:
            return Outcome(Status.FAILED, outcome.result | {"warnings": [f"not written: {error}."]})
        return outcome

    def _further_keys(self, task: Task, outcome: Outcome) -> Record:
        """Every record of a run has the same keys, as a table needs."""
        cells, keys = {**task.product.old, **outcome.cells}, dict[str, Any]()
        for field in self._fields:
            if field is not Field.DESCRIPTION:
                keys[field.value] = outcome.result.get(field, plain_lines(cells.get(field, "")))
        if self._has_old and Field.DESCRIPTION in self._fields:
            keys["description"] = cells[Field.DESCRIPTION]
        if self._options.only_missing:
            keys["kept"] = outcome.status is Status.KEPT
        if self._options.decisions is not None:
            keys["decision"] = task.decision.verdict.value if task.decision else None
        return keys
