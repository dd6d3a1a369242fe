"""From a product to a checked text: sound sentences are kept, and the model goes on from there.

A long product is written in parts, and a pair that came out wrong is tried again with fewer
beside it. Each later part begins with a first sentence, forced, so that it reads as a sequel.
These functions are generators. They yield a `Request` and are sent its `Draft`, so that the
pipeline can batch the requests of many products.
"""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace

from .guard_checks import errors, omissions
from .guard_vocabulary import Licence
from .text_mentions import mention_order, mentions
from .text_pairs import Pair, is_maker, is_title
from .text_sentences import closed, sentences

_PART_PAIRS, _PART_TOKENS = 11, 130
_INSIST_FROM = 2  # failed tries, after which an attribute is written alone, under constraints
_ALONE_FROM = 5  # and with no first sentence either
_AT_ONCE = (3, 5)  # the tries whose sentence begins with the attribute
_FEWEST_NEW = 4  # pairs in a later part, however many the first sentence holds


@dataclass(frozen=True)
class Request:
    pairs: list[Pair]
    plan: list[int]  # the pairs to state first
    opening: str  # the text begins so
    attempt: int
    insisted: Sequence[Pair] = ()
    at_once: bool = False  # the sentence begins with the attribute


@dataclass(frozen=True)
class Draft:
    text: str
    plan: list[int]
    finished: bool = True
    left_out: Sequence[int] = ()  # on purpose, for length


@dataclass(frozen=True)
class Brief:
    """A product, and what was asked of its text. `lengths` are the pairs', in tokens."""

    pairs: list[Pair]
    lengths: list[int]
    plan: list[int]
    licence: Licence
    ban: Sequence[str] = ()
    guard: bool = True
    tries: int = 1
    first_attempt: int = 0
    _errors: dict[str, list[str]] = field(default_factory=dict, init=False, compare=False)

    def errors(self, text: str) -> list[str]:
        if text not in self._errors:
            self._errors[text] = errors(text, self.pairs, self.licence, self.ban)
        return self._errors[text]

    def faults(self, draft: Draft) -> list[str]:
        cut = [] if draft.finished else ["the text reached the length limit and is unfinished"]
        return [*omissions(draft.text, self.pairs), *self.errors(draft.text), *cut]

    def stated(self, text: str) -> set[int]:
        return {at for at, span in enumerate(mentions(text, self.pairs)) if span}

    def only(self, kept: list[int]) -> "Brief":
        """These pairs alone, in this order."""
        pairs, lengths = [self.pairs[i] for i in kept], [self.lengths[i] for i in kept]
        return replace(self, pairs=pairs, lengths=lengths, plan=list(range(len(kept))))


Writing = Generator[Request, Draft, Draft]


def _next_part(brief: Brief, waiting: list[int], lead: int, tried: int) -> list[int]:
    """As many pairs as the model writes well, with an attribute's values kept together."""
    most = max(_PART_PAIRS - lead, _FEWEST_NEW) >> tried if tried < _INSIST_FROM else 1
    part: list[int] = []
    weight = 0.0
    for at in waiting:
        listed = bool(part) and brief.pairs[part[-1]][0] == brief.pairs[at][0]
        weight += 0.25 if listed else 1  # a further size or colour is little trouble
        tokens = sum(brief.lengths[i] for i in [*part, at])
        if part and ((weight > most and not listed) or tokens > _PART_TOKENS * (1 + listed / 2)):
            break
        part.append(at)
    return part


def _request(brief: Brief, lead: list[int], part: list[int], opening: str, tried: int) -> Request:
    given = [at for at in brief.plan if at in part]
    places = sorted([*lead, *part])
    plan = [places.index(at) for at in [*lead, *given]]
    insisted = [brief.pairs[at] for at in part] if tried >= _INSIST_FROM else []
    attempt = brief.first_attempt + tried
    return Request(
        [brief.pairs[at] for at in places], plan, opening, attempt, insisted, tried in _AT_ONCE
    )


def _extended(brief: Brief, kept: list[str], fresh: list[str]) -> list[str]:
    """The sentences so far, and those of `fresh` that bring no error."""
    kept = list(kept)
    for sentence in map(closed, fresh):
        text = "".join(kept)
        old, new = brief.stated(text), brief.stated(text + sentence)
        # One that states nothing new may be a flourish, but not a repeat.
        needed = old < new or not (sentence.strip() in text or brief.stated(sentence))
        if needed and not (brief.guard and (brief.errors(text + sentence) or not old <= new)):
            kept.append(sentence)
        elif not kept:
            break  # what follows leans on the first sentence
    return kept


def _without_closing(brief: Brief, kept: list[str]) -> list[str]:
    """Less the last sentences that state nothing, which would stand in mid-text."""
    stated = brief.stated("".join(kept))
    while kept and brief.stated("".join(kept[:-1])) >= stated:
        kept = kept[:-1]
    return kept


def _opening(
    brief: Brief, kept: list[str], titles: list[int]
) -> Generator[Request, Draft, tuple[str, list[int]]]:
    """What a later part is made to begin with, and its pairs. It is to name the product and no
    more, since the model tends to go back to the values that it has just written."""
    counts = (n for n in range(1, len(kept) + 1) if brief.stated("".join(kept[:n])))
    opening = "".join(kept[: next(counts, 0)])
    lead = mention_order(opening, brief.pairs)
    if titles and not all(
        is_title(brief.pairs[at][0]) or is_maker(brief.pairs[at][0]) for at in lead
    ):
        title = brief.only(titles)
        draft = yield Request(title.pairs, [], "", 0)
        pieces = _without_closing(title, sentences(draft.text, title.pairs))
        if pieces and not title.errors("".join(pieces)):
            return "".join(pieces), titles
    return opening, lead


def compose(brief: Brief) -> Writing:
    """The text. If the guard is on it has no error, unless no first sentence was sound."""
    titles = [at for at, (name, _) in enumerate(brief.pairs) if is_title(name)][:1]
    waiting = list(dict.fromkeys([*titles, *brief.plan, *range(len(brief.pairs))]))
    kept, opening = list[str](), ("", list[int]())
    tried, planned, drafts = Counter[int](), list[int](), list[Draft]()
    while waiting:
        kept, tries = _without_closing(brief, kept), tried[waiting[0]]
        if kept and not opening[0]:
            opening = yield from _opening(brief, kept, titles)
        start, lead = opening if tries < _ALONE_FROM else ("", [])
        part = _next_part(brief, waiting, len(lead), tries)
        draft = yield _request(brief, lead, part, start, tries)
        order = [sorted([*lead, *part])[at] for at in draft.plan]
        whole = not drafts and len(part) == len(brief.pairs)
        if whole and not (brief.guard and brief.faults(draft)):
            return draft
        drafts.append(draft)
        joint = " " if kept and not start else ""
        fresh = sentences(joint + draft.text.removeprefix(start), brief.pairs)
        kept = _extended(brief, kept, fresh if draft.finished else fresh[:-1])
        stated = brief.stated("".join(kept))
        planned += [at for at in order if at in stated and at not in planned]
        # With no sound first sentence, the pairs after the first have not had their turn.
        tried.update(part if kept else [part[0], *(at for at in part[1:] if not tried[at])])
        waiting = [at for at in waiting if at not in stated and tried[at] < brief.tries]
    plan = list(dict.fromkeys([*planned, *brief.plan, *range(len(brief.pairs))]))
    if brief.stated("".join(kept)):
        return Draft("".join(kept).strip(), plan)
    return replace(min(drafts, key=lambda draft: len(brief.faults(draft))), plan=plan)


def compose_within(brief: Brief, max_chars: int) -> Writing:
    """Drop the flourishes, and then the last-planned pairs, until the text is short enough."""
    draft = yield from compose(brief)
    plan, short = draft.plan, brief
    order = list(plan)
    while len(draft.text) > max_chars:
        pieces = _without_closing(short, sentences(draft.text, brief.pairs))
        if pieces and len("".join(pieces)) <= max_chars:
            draft = replace(draft, text="".join(pieces))
            break
        if len(order) == 1:
            break
        fitting = len(short.stated(draft.text[: max_chars - 1]))
        needed = sorted(order, key=lambda at: not is_title(brief.pairs[at][0]))
        wanted = needed[: max(1, min(fitting + 1, len(order) - 1))]
        order = [at for at in order if at in wanted]
        short = brief.only(order)
        draft = yield from compose(short)
    return replace(draft, plan=plan, left_out=[at for at in plan if at not in order])
