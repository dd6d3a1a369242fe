"""What a newswire or a site adds to a headline, and a reader does not need."""

import re

_DESK_TAGS = (
    "update|updated|wrapup|wrap-up|rpt|repeat|refile|corrected|correct|correction|exclusive|brief|"
    "breaking|preview|analysis|insight|factbox|timeline|feature|focus|column|interview|snapshot|"
    "highlights|advisory|alert|urgent|explainer|graphic|profile|newsmaker|buzz|instant view|"
    "text|table|dealtalk|forex|precious|metals|grains|treasuries|markets|official|video|watch"
)
_OUTLETS = "reuters|bloomberg|ap|afp|cnn|cnbc|bbc news|cnet|techcrunch|the verge|the guardian"
_MEDIA = r"videos?|photos?|pics|pictures?|images?|slideshow|infographic|gifs?|pdf|audio|gallery"
_ASIDE = rf"\d|(?:updated?|correct(?:ed)?|rpt) ?\d?|(?:{_MEDIA})(?:(?:, ?|/| & )(?:{_MEDIA}))*"
_PATTERNS = [
    re.compile(
        r"^(?:[•▪‣] ?|[*–—-] (?=[\"'“‘]?[A-Z]))"
    ),  # a list's bullet, but no minus or wildcard
    # In capitals and before a dash or a colon, as in "UPDATE 3-", "RPT-" and "US STOCKS-".
    re.compile(rf"^\(?(?:{_DESK_TAGS.upper()})\)?(?: ?\d+| ?\([A-Z ]+\))? ?[-–—:]+ ?(?=\S)"),
    re.compile(r"^(?:[A-Z]+ )+(?:STOCKS|MARKETS|BONDS|DIGEST|FX|ECONOMY|OUTLOOK) ?[-–—:] ?(?=\S)"),
    re.compile(r"(?i)^(?:updated?(?: ?\d+)?|breaking(?: news)?|exclusive|corrected) ?(?::|- ) ?"),
    re.compile(r"(?i)^update ?\d+ ?[-–—] ?"),
    re.compile(rf"(?i)^\[(?:{_ASIDE})\] ?"),
    re.compile(rf"(?i) ?(?<![\w)])[(\[](?:{_ASIDE}|{_OUTLETS})[)\]]$"),
    re.compile(rf"(?i) [-–—|] (?:{_OUTLETS}|{_MEDIA})$"),
]
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff]")


def drop_clutter(headline: str) -> str:
    """The headline on one line, less tags such as "UPDATE 3-" and "(1)". "- sources" stays."""
    text = " ".join(_INVISIBLE.sub("", headline).split())
    while True:
        before = text
        for pattern in _PATTERNS:
            text = pattern.sub("", text).strip() or text
        if text == before:
            return text
