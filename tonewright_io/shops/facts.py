"""What tells a shopper's fact from a shop's bookkeeping, in any export."""

import re
from collections.abc import Iterable, Sequence

from modeling_styled2t.text_pairs import attribute_name

_LINK = re.compile(
    r"(?i)(?:https?|ftp|gid|s3|wix:\w+)://|//\w|www\.|data:image/"
    r"|[^\s,;|]+\.(?:jpe?g|png|gif|webp|avif|svg|tiff?|mp4|pdf|html?)(?:$|[?,;|\s])"
)
_PROMOTION = re.compile(
    r"(?i)\b(?:sale|promotions?|collections?|clearance|outlet|featured|recommend\w*|deals|offers"
    r"|best ?sellers?|new arrivals?|new in|what's new|uncategori[sz]ed|default category)\b"
    r"|^(?:new|all|shop|shop all|all products|home page|root)$"
)
# The names of custom fields that are for the shop and not for the shopper.
_BOOKKEEPING = re.compile(
    r"\b(?:prices?|cost|msrp|rrp|margin|discount|tax|taxable|inventory|qty|warehouse|supplier|seo"
    r"|urls?|slug|thumbnail|skus?|barcode|gtin|upc|ean|asin|mpn|hs code|featured|best ?seller"
    r"|recommends?|badges?|related|upsells?|cross ?sells?|sort order|searchable|shipping|erp"
    r"|reviews?|remarks|created at|updated at|(?:page|custom) layout|(?:in|of|low) stock"
    r"|internal (?:notes?|code|ref\w*|name)|(?:short|long) description|recommended products)\b"
    # These are bookkeeping only in some places: an image sensor and a high visibility are facts.
    r"|\b(?:images?|video|link|template|(?<!face )(?<!touch )ids?)(?: label| alt\b.*| \d+)?$"
    r"|^(?:is |on )?(?:new|sale|clearance|stock|status|position|rating|visibility|hidden"
    r"|description)$"
    r"|^(?:meta|hide|sync|facebook|google (?:product|shopping|custom)) |\w collection$"
    r"|^stock (?:status|level|count|quantity|location)"
)


def is_link(value: str) -> bool:
    """A URL, or the name of an image or a document."""
    return bool(_LINK.match(value[:2000]))


def is_bookkeeping(name: str) -> bool:
    return bool(_BOOKKEEPING.search(attribute_name(name.replace("-", " "))))


def best_category(paths: Iterable[Sequence[str]]) -> list[str]:
    """The last level of the deepest path that says what the product is, if there is one."""
    usable = []
    for path in paths:
        levels = [level.strip() for level in path if level.strip()]
        if levels and re.match(r"(?i)default|root", levels[0]):
            del levels[0]
        if levels and not any(map(_PROMOTION.search, levels)):
            usable.append(levels)
    return max(usable, key=len)[-1:] if usable else []


def split_list(cell: str, separator: str = ",") -> list[str]:
    """A backslash keeps a separator in its value."""
    parts = re.split(rf"(?<!\\){re.escape(separator)}", cell)
    return [part.replace(f"\\{separator}", separator).strip() for part in parts if part.strip()]
