"""From a brief to a listing: ask for candidates, check and rank them, and list what is left.

`write_listings` is a generator. It yields requests and is sent their drafts, so that the pipeline
can put the requests of many products into one batch.
"""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .guard_checks import errors
from .guard_faults import Fault, FaultKind
from .guard_grammar import slips
from .guard_vocabulary import AllowedWords
from .listing_attributes import INDEPENDENT, standard_name
from .listing_brief import Brief, Item, simpler_briefs
from .listing_details import details_of, is_placeholder, listing_text, running_text
from .listing_facts import is_qualified
from .listing_names import labelled, rest_of_title, without_full_stop
from .phrasebook import key_of
from .ranking_model import Ranker, features
from .text_mentions import mentions, occurrences
from .text_pairs import Pair, attribute_name, flag_of, is_kind, is_maker, is_title
from .text_sentences import closed, sentences

_SIMPLER_TRIES = 2  # candidates of each simpler brief
_TRIMMED = 2.0  # what a candidate loses in score when a faulty sentence is cut from it
# A name that holds one of these states it: nobody needs "Colour: Red" under the Red Mug.
_STATED_BY_NAME = ("brand", "colour", "material", "scent", "flavour", "contents")
_SAID_TWICE = ("colour", "material")
_JOINING_WORDS = ("and", "by", "in", "of", "the")


@dataclass(frozen=True)
class Request:
    brief: Brief
    number: int  # of the candidate, which seeds it


@dataclass(frozen=True)
class Draft:
    text: str
    planned: Brief  # what the encoder read, in order
    log_probs: Sequence[float] = ()
    finished: bool = True


@dataclass(frozen=True)
class Job:
    """A product, and what was asked of its listing."""

    pairs: list[Pair]
    brief: Brief
    allowed: Callable[[Sequence[Pair]], AllowedWords] = AllowedWords.of
    ranker: Ranker = Ranker()  # noqa: RUF009  (it is never changed)
    style: str = ""
    layout: str = "listing"
    keep_order: bool = False
    ban: Sequence[str] = ()
    guard: bool = True
    candidates: int = 1
    wanted: int = 1  # texts
    max_chars: int | None = None
    english: bool = True
    plural: bool | None = None  # whether the product is a "they"; None if that is not known
    standing: Mapping[str, str] = field(default_factory=dict)  # sentences, with their sources
    as_label: Callable[[str], str] = str


@dataclass(frozen=True)
class Listing:
    paragraph: str
    stated: Brief  # what the paragraph says
    listed: list[int]  # the product's pairs that are in the details
    faults: list[Fault]
    score: float = 0.0
    standing: tuple[str, ...] = ()

    def details(self, job: Job) -> list[Pair]:
        pairs = [pair for at in self.listed for pair in self._listed(job, at)]
        facts = details_of(pairs, job.keep_order, job.english)
        facts = [(job.as_label(label), value) for label, value in facts]
        return [*facts, *(("", sentence) for sentence in self.standing)]

    def _listed(self, job: Job, at: int) -> list[Pair]:
        """Of a title that the paragraph has begun, only the rest is listed."""
        name = next((item.pair[1] for item in self.stated if item.index == at), None)
        if name and is_title(job.pairs[at][0]) and job.english:
            rest = rest_of_title(job.pairs[at][1], name, _said(job, self.stated))
            taken = {standard_name(attribute).lower() for attribute, _ in job.pairs}
            if rest is not None:
                return [labelled(part, taken) for part in rest]
        return [job.pairs[at]]

    def text(self, job: Job) -> str:
        join = listing_text if job.layout == "listing" else running_text
        return join(self.paragraph, self.details(job))


def sound_part(draft: Draft, job: Job) -> str:
    """The text up to its first faulty sentence. Later sentences may lean on that one."""
    pairs = [item.pair for item in draft.planned]
    allowed, pieces = job.allowed(pairs), sentences(draft.text, pairs)
    is_woven = job.plural is not None or any(item.phrase for item in draft.planned)
    for count in range(len(pieces) - (not draft.finished), 0, -1):
        text = closed("".join(pieces[:count]))
        has_slips = is_woven and slips(text, pairs, job.plural)
        if not (has_slips or errors(text, pairs, allowed, job.ban)):
            return text
    return ""


def _stated(text: str, planned: Brief) -> Brief:
    """A value that stands only inside an added phrase is not stated."""
    spans = mentions(text, [item.pair for item in planned])
    added = [span for item, span in zip(planned, spans, strict=True) if span and item.phrase]
    return [
        item
        for item, span in zip(planned, spans, strict=True)
        if span and (item.phrase or not any(a <= span[0] and span[1] <= b for a, b in added))
    ]


def _said(job: Job, stated: Brief) -> set[str]:
    """The words of the name and of the other facts. A title of keywords need not repeat them."""
    names = [item.pair[1] for item in stated if item.names_product]
    others = [" ".join(pair) for pair in job.pairs if not is_title(pair[0])]
    makers = ("".join(key_of(value)) for name, value in job.pairs if is_maker(name))  # run together
    return {*key_of(" ".join([*names, *others])), *makers, *_JOINING_WORDS}


def _is_said_again(at: int, pairs: Sequence[Pair], attributes: Sequence[str]) -> bool:
    """Whether another column of the same meaning has all of its words and more: "Color: walnut"
    beside "Colour: Walnut Finish"."""
    name, own = pairs[at][0], set(key_of(pairs[at][1]))
    alone = sum(other == name for other, _ in pairs) == 1 and attributes[at] in _SAID_TWICE
    rivals = (
        v
        for (n, v), same in zip(pairs, attributes, strict=True)
        if n != name and same == attributes[at]
    )
    return alone and any(own < set(key_of(value)) and not is_qualified(value) for value in rivals)


def _unstated(job: Job, stated: Brief) -> list[int]:
    """The pairs for the details. An attribute that is stated in part is listed whole."""
    names = [item.pair[1] for item in stated if item.names_product]
    done = {item.index for item in stated if not is_title(item.pair[0])}
    for at, (attribute, value) in enumerate(job.pairs):
        by_name = is_title(attribute) or is_kind(attribute) or is_maker(attribute)
        by_name |= standard_name(attribute) in _STATED_BY_NAME
        if by_name and any(occurrences(name, without_full_stop(value)) for name in names):
            done.add(at)
    attributes = [attribute_name(standard_name(attribute)) for attribute, _ in job.pairs]
    said = _said(job, stated) if names else set()
    done |= {at for at, (n, v) in enumerate(job.pairs) if is_title(n) and said >= set(key_of(v))}
    kept = [
        at for at, pair in enumerate(job.pairs) if not (names and is_placeholder(pair, job.pairs))
    ]
    kept = [at for at in kept if not _is_said_again(at, job.pairs, attributes)]
    partial = {attributes[at] for at in kept if at not in done} - INDEPENDENT
    return [at for at in kept if at not in done or attributes[at] in partial]


def _splits_a_list(stated: Brief, planned: Brief) -> bool:
    """Whether one colour of three is stated, as if it were the only one."""
    missing = {item.pair[0] for item in planned if item not in stated} - INDEPENDENT
    return any(item.pair[0] in missing for item in stated)


def checked(draft: Draft, job: Job) -> Listing | None:
    """The draft's listing, or None if too little of it passes. With no guard, faults are kept."""
    pairs = [item.pair for item in draft.planned]
    text = sound_part(draft, job) if job.guard else draft.text
    stated, faults = _stated(text, draft.planned), list[Fault]()
    if job.guard:
        named = any(item.names_product for item in stated)
        unnamed = not named and any(item.names_product for item in draft.planned)
        if not stated or unnamed or _splits_a_list(stated, draft.planned):
            return None
    else:
        faults = errors(text, pairs, job.allowed(pairs), job.ban)
        faults += [] if draft.finished else [Fault(FaultKind.UNFINISHED)]
    score = job.ranker(features(text, pairs, draft.log_probs, job.style))
    score -= _TRIMMED * (len(text) < len(draft.text))
    return _within_limits(Listing(text, stated, _unstated(job, stated), faults, score), job)


def _within_limits(listing: Listing, job: Job) -> Listing:
    """Leaves out details that are banned, and then, for length, the last ones. Warnings go last."""

    def is_banned(at: int) -> bool:
        return any(occurrences(part, phrase) for part in job.pairs[at] for phrase in job.ban)

    def matters(at: int) -> tuple[bool, bool]:
        pair = job.pairs[at]
        return is_title(pair[0]), is_qualified(" ".join(pair)) or flag_of(pair) is False

    banned = set(filter(is_banned, listing.listed))
    faults = [*listing.faults, *(Fault(FaultKind.LEFT_OUT_BANNED, job.pairs[at]) for at in banned)]
    listing = replace(listing, listed=[at for at in listing.listed if at not in banned])
    if job.max_chars and len(listing.text(job)) > job.max_chars:
        waiting = sorted(listing.listed, key=matters, reverse=True)
        listing = replace(listing, listed=[])
        for at in waiting:
            longer = replace(listing, listed=sorted([*listing.listed, at]))
            if len(longer.text(job)) <= job.max_chars or not listing.text(job):
                listing = longer
            else:
                faults.append(Fault(FaultKind.LEFT_OUT_FOR_LENGTH, job.pairs[at]))
        if len(listing.text(job)) > job.max_chars:
            faults.append(Fault(FaultKind.TOO_LONG, detail=str(job.max_chars)))
    whole = replace(listing, standing=tuple(job.standing))
    fits = not job.max_chars or len(whole.text(job)) <= job.max_chars
    return replace(whole if fits else listing, faults=faults)


def _rank(listing: Listing) -> tuple[bool, int, float]:
    kinds = [fault.kind for fault in listing.faults]
    return FaultKind.TOO_LONG in kinds, len(kinds), -listing.score


def _fits(listing: Listing) -> bool:
    of_length = (FaultKind.TOO_LONG, FaultKind.LEFT_OUT_FOR_LENGTH)
    return not any(fault.kind in of_length for fault in listing.faults)


def write_listings(job: Job) -> Generator[list[Request], list[Draft], list[Listing]]:
    """The distinct listings, the best first. There is always one, if only of details."""
    found: dict[str, Listing] = {}
    most = max(job.candidates, 2 * job.wanted - 1) if job.guard or job.wanted > 1 else 1
    # More candidates are written only while the ranker finds too few good.
    first, asked = min(most, 2 * job.wanted - 1), 0
    second = min(most - first, job.wanted)
    rounds = [(job.brief, first), (job.brief, second), (job.brief, most - first - second)]
    tries = min(most, _SIMPLER_TRIES * job.wanted)
    rounds += [(brief, tries) for brief in simpler_briefs(job.brief) if job.guard]
    for brief, count in rounds:
        fitting = list(filter(_fits, found.values()))
        good = [listing for listing in fitting if listing.score >= job.ranker.good]
        if len(good) >= job.wanted or (fitting and brief is not job.brief):
            break
        if brief and count:
            drafts = yield [Request(brief, number) for number in range(asked, asked + count)]
            asked += count
            for listing in filter(None, (checked(draft, job) for draft in drafts)):
                found.setdefault(listing.paragraph, listing)
    listings = sorted(found.values(), key=_rank)
    if listings and not _rank(listings[0])[0]:
        return [listing for listing in listings if _rank(listing)[:2] == _rank(listings[0])[:2]]
    faults = [Fault(FaultKind.NO_PARAGRAPH)] if job.brief and not listings else []
    return [_within_limits(Listing("", list[Item](), list(range(len(job.pairs))), faults), job)]
