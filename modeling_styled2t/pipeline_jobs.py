"""The pipeline's first step: for each product, what the model may say and what was asked of it."""

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from itertools import repeat
from pathlib import Path

from .listing_brief import Brief, plain_brief, standard_brief
from .listing_facts import trained_facts
from .listing_own_voice import with_best_features, with_other_names, without_guess
from .listing_writer import Job
from .phrasebook import Phrasebook, Row, checked_rows, key_of, read_rows
from .phrasebook_matching import Choice
from .pipeline_options import Options, as_texts, seed_of
from .processing_styled2t import StyleD2TProcessor
from .ranking_model import Ranker
from .tagging_inputs import Tags
from .text_language import unchecked_attributes
from .text_lexicon import FACT_WORDS
from .text_mentions import occurrences
from .text_pairs import Pair, Record, as_pairs, is_maker, is_title

_extended = lru_cache(maxsize=4)(Phrasebook.extended)


def _facts(record: Record) -> list[Pair]:
    """Of a prepared data set's row, only `data` is the product. A catalogue's has `pairs`."""
    record = getattr(record, "pairs", record)
    is_prepared = isinstance(record, Mapping) and {"data", "target"} <= record.keys()
    return as_pairs(record["data"] if is_prepared else record)  # type: ignore[call-overload]


def _phrasebook(options: Options, style: str, processor: StyleD2TProcessor) -> Phrasebook:
    """The model's, under the voice's own, under the user's."""
    own, book = options.phrasebook, processor.phrasebook
    if rows := processor.own_phrasebooks.get(style):
        book = _extended(book, tuple(rows), style)
    if isinstance(own, str | os.PathLike):
        book = _extended(book, tuple(read_rows(Path(own))), Path(own).name)
    elif own and own is not True:
        book = _extended(book, tuple(checked_rows(own, "The phrasebook")), "shop")
    bans = tuple(Row("ban", "", "", "", phrase) for phrase in as_texts(options.ban))
    return _extended(book, bans, "ban") if bans else book


def _is_ordinary(word: str, processor: StyleD2TProcessor) -> bool:
    """A vocabulary has a token for each common word in lower case, and few for names."""
    book, key = processor.phrasebook, key_of(word)
    is_known = key in book.uses or key in book.benefits or word in FACT_WORDS
    is_derived = word.endswith(("ed", "less", "ing", "ble", "ic", "al"))
    return is_known or is_derived or len(processor.text_tokens(word)) == 1


def _briefed(
    pairs: list[Pair],
    tags: Tags | None,
    book: Phrasebook | None,
    options: Options,
    style: str,
    processor: StyleD2TProcessor,
) -> tuple[Brief, bool | None]:
    """The brief, and whether the product is surely plural.

    `book` is None for a voice that knows a data set's own attributes.
    """
    graph = processor.logic_graph
    wanted = processor.check_plan(options.plan, pairs) if pairs else []
    if book is None:
        facts = trained_facts(processor.pairs_of(pairs), graph.attributes, graph.has_pair)
        return plain_brief(facts, wanted), None
    choice = Choice(seed_of(options.seed, pairs), style, style in processor.own_phrasebooks)
    return standard_brief(
        pairs, wanted, book, tags, None if options.phrasebook is False else choice
    )


def _writable(
    brief: Brief, pairs: list[Pair], options: Options, processor: StyleD2TProcessor
) -> Brief:
    """The items that the model can spell, has room for, and may say."""
    graph = processor.logic_graph
    if processor.other_language(pairs):  # whose negations and hedges we could not tell
        brief = [item for item in brief if is_title(item.pair[0]) or is_maker(item.pair[0])]
    listed = {item.pair[0] for item in brief if not processor.can_spell(item.pair[1])}
    if not processor.writes_english:
        listed |= unchecked_attributes([item.pair for item in brief], graph.has_pair)
    brief = [item for item in brief if item.pair[0] not in listed]
    unnamed = any(is_title(n) for n, _ in pairs) and not any(i.names_product for i in brief)
    if unnamed and (listed or not processor.writes_english):
        return []  # the model would take another value for the name
    bans, room = as_texts(options.ban) if options.guard else [], processor.max_length // 2
    brief = [item for item in brief if not any(occurrences(item.pair[1], b) for b in bans)]
    while sum(len(processor.text_tokens(": ".join(item.pair))) + 2 for item in brief) > room:
        longest = max(brief, key=lambda item: len(item.pair[1]))
        brief = [item for item in brief if item.pair[0] != longest.pair[0]]
    return brief


def jobs_for(
    records: Iterable[Record], options: Options, style: str, processor: StyleD2TProcessor
) -> list[Job]:
    has_own, is_shops = style in processor.own_attribute_styles, style in processor.own_phrasebooks
    uses_book = processor.standard_attributes and not has_own
    book = _phrasebook(options, style, processor) if uses_book else None
    if options.phrasebook and book is None:
        raise ValueError(f"The style {style!r} was not trained to use a phrasebook.")

    def job(pairs: list[Pair], tags: Tags | None) -> Job:
        tags = without_guess(tags, pairs, book) if is_shops and book else tags
        brief, plural = _briefed(pairs, tags, book, options, style, processor)
        brief = with_best_features(brief, pairs) if is_shops else brief
        brief = _writable(brief, pairs, options, processor)
        if is_shops:
            brief = with_other_names(
                brief, book or Phrasebook(), partial(_is_ordinary, processor=processor)
            )
        adds_phrases = pairs and options.phrasebook is not False
        return Job(
            pairs,
            brief,
            allowed=partial(
                processor.allowed_words, references=as_texts(options.reference), style=style
            ),
            ranker=Ranker() if is_shops else processor.ranker,  # which knows only our wording
            style=style,
            layout=options.layout or ("paragraph" if has_own else processor.layout),
            keep_order=options.keep_order,
            ban=as_texts(options.ban),
            guard=options.guard,
            candidates=1 if options.is_deterministic else options.candidates,
            wanted=1 + options.alternatives,
            max_chars=options.max_chars,
            english=processor.writes_english,
            plural=plural,
            standing=book.standing_text(pairs) if book and adds_phrases else {},
            as_label=book.as_label if book else str,
        )

    products = list(map(_facts, records))
    tagged = processor.tagger(products, book) if processor.tagger and book else repeat(None)
    return list(map(job, products, tagged))
