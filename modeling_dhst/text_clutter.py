"""What a newswire or a site adds to a headline or a summary: tags, datelines, an outlet's name."""

import re

from .text_lexicon import INFORMANTS, SPEAKERS
from .text_stems import bases

_DESK_TAGS = (
    "update|updated|wrapup|wrap-up|rpt|repeat|refile|corrected|correct|correction|exclusive|brief|"
    "breaking|preview|analysis|insight|factbox|timeline|feature|focus|column|interview|snapshot|"
    "highlights|advisory|alert|urgent|explainer|graphic|profile|newsmaker|buzz|instant view|"
    "text|table|dealtalk|forex|precious|metals|grains|treasuries|markets|official|video|watch"
)
_MARKET_TAGS = "STOCKS|MARKETS|BONDS|DIGEST|FX|ECONOMY|OUTLOOK|DEBT|FOREX"
_OUTLET_WORDS = (
    "reuters|bloomberg|ap|afp|cnn|cnbc|bbc|cnet|techcrunch|verge|guardian|news|times|post|journal|"
    "herald|tribune|gazette|courier|ledger|daily|weekly|chronicle|telegraph|observer|press|"
    "magazine|today|online|wire|mail|star|sun|echo|standard|independent|register|insider|world"
)
_DOMAIN = r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}"
_NAME = r"[A-Z][\w.&'’!-]*(?: (?:of |the |& )*[A-Z0-9][\w.&'’!-]*){0,4}"
_SUFFIX = re.compile(rf" (?:\| [^|]{{1,40}}|[-–—] (?:{_DOMAIN}|{_NAME})|\({_NAME}\))$")
_OUTLET = re.compile(rf"(?i)^ \||{_DOMAIN}$|\b(?:{_OUTLET_WORDS})$")
_WITHDRAWN = re.compile(r"^\W*(?:[A-Z]+ ?\d* ?[-–—:] ?)*(?:WITHDRAWN|WITHDRAWAL|KILL) ?[-–—:]")
_MEDIA = r"videos?|photos?|pics|pictures?|images?|slideshow|infographic|gifs?|pdf|audio|gallery"
_ASIDE = rf"\d|(?:updated?|correct(?:ed)?|rpt) ?\d?|(?:{_MEDIA})(?:(?:, ?|/| & )(?:{_MEDIA}))*"
_AGENCY = rf"(?:reuters|bloomberg|ap|afp|cnn|cnbc|bbc news|cnet|{_DOMAIN})"
_PATTERNS = [
    re.compile(
        r"^(?:[•▪‣] ?|[*–—-] (?=[\"'“‘]?[A-Z]))"
    ),  # a list's bullet, but no minus or wildcard
    # In capitals and before a dash or a colon, as in "UPDATE 3-", "RPT-" and "US STOCKS-".
    re.compile(rf"^\(?(?:{_DESK_TAGS.upper()})\)?(?: ?\d+| ?\([A-Z ]+\))? ?[-–—:]+ ?(?=\S)"),
    re.compile(rf"^(?:[A-Z][A-Z./&]* )+(?:{_MARKET_TAGS}) ?[-–—:] ?(?=\S)"),
    re.compile(r"(?i)^(?:updated?(?: ?\d+)?|breaking(?: news)?|exclusive|corrected) ?(?::|- ) ?"),
    re.compile(r"(?i)^update ?\d+ ?[-–—] ?"),
    re.compile(rf"(?i)^\[(?:{_ASIDE})\] ?"),
    re.compile(rf"(?i) ?(?<![\w)])[(\[](?:{_ASIDE}|{_AGENCY})[)\]]$"),
    re.compile(rf"(?i) [-–—|] (?:{_MEDIA})$"),
]
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff]")


_DATELINE = re.compile(
    rf"^(?:{_DOMAIN}|[A-Z][\w.,'/]*(?: [A-Z\d:][\w.,'/]*){{0,5}})? ?(?:--|[-–—] )\s*"
    r"|^[A-Z]{3,}(?: [A-Z]+)*(?:, [\w. ]{1,14})?: |^_ "
    r"|^(?:By [A-Z. ]+|[A-Z ]{6,}(?:, [A-Z][a-z.]+)?) (?:-- |(?=[A-Z][a-z]+ \w))"  # with no mark
)
_BRACKETED = re.compile(r" ?\([^()]*\)")
_FEWEST_STORY_WORDS, _MOST_SUMMARY_WORDS = 3, 42


def is_withdrawn(headline: str) -> bool:
    return bool(_WITHDRAWN.match(headline))


def split_suffix(headline: str) -> tuple[str, str]:
    """The story without its tags, and a closing name such as " - The Marlow Courier"."""
    text = _without_tags(headline)
    match = _SUFFIX.search(text)
    if not match or len(text[: match.start()].split()) < _FEWEST_STORY_WORDS:
        return text, ""
    credits = bases(match[0].split()[-1].lower().strip("()")) & (INFORMANTS | SPEAKERS)
    if credits and not is_outlet(match[0]):
        return text, ""
    return _without_tags(text[: match.start()]), match[0]


def is_outlet(suffix: str) -> bool:
    """Whether the suffix surely names a news outlet. Any other name may be an attribution."""
    return bool(_OUTLET.search(suffix))


def drop_clutter(headline: str) -> str:
    """The headline on one line, less its tags and its outlet's name. "- sources" stays."""
    story, suffix = split_suffix(headline)
    return drop_clutter(story) if is_outlet(suffix) else story + suffix


def tidy_summary(summary: str) -> str:
    """The opening words of a summary, less its dateline and anything in brackets."""
    text = " ".join(_INVISIBLE.sub("", summary).split())
    text = _DATELINE.sub("", _DATELINE.sub("", _BRACKETED.sub("", text)))
    return " ".join(text.split()[:_MOST_SUMMARY_WORDS])


def _without_tags(headline: str) -> str:
    text = " ".join(_INVISIBLE.sub("", headline).split())
    while True:
        before = text
        for pattern in _PATTERNS:
            text = pattern.sub("", text).strip() or text
        if text == before:
            return text
