"""English words that state a fact, and so may stand in a text only if its input has them."""

import re
from functools import lru_cache

_COLOURS = """
    black white red green blue yellow orange purple pink brown grey gray beige navy teal turquoise
    maroon burgundy crimson scarlet violet indigo lilac lavender magenta cyan aqua ivory cream tan
    khaki olive charcoal taupe ecru coral mauve amber emerald mustard gold golden silver bronze
    multicolour multicolor striped floral plaid
"""
_MATERIALS = """
    cotton wool woollen woolen silk linen leather suede cashmere merino alpaca mohair denim velvet
    satin lace fleece tweed canvas corduroy chiffon flannel jersey nylon polyester polyamide viscose
    rayon spandex elastane lycra acrylic hemp bamboo fur latex rubber silicone plastic resin foam
    steel stainless aluminium aluminum iron brass copper titanium platinum sterling chrome zinc
    metal wood wooden oak walnut pine teak maple birch mahogany plywood rattan cork glass crystal
    ceramic porcelain stoneware marble granite concrete diamond pearl
"""
_CLAIMS = """
    certified resistant
    waterproof windproof weatherproof rainproof shockproof fireproof leakproof rustproof
    repellent organic natural vegan vegetarian handmade handcrafted handwoven artisan artisanal
    sustainable recycled recyclable biodegradable compostable reusable eco ethical fairtrade
    cruelty hypoallergenic antibacterial antimicrobial nontoxic toxic gluten sugar paraben bpa
    approved tested proven clinically dermatologist patented award bestselling genuine
    authentic vintage antique limited exclusive imported warranty guarantee guaranteed lifetime
    washable dishwasher microwave wireless cordless rechargeable bluetooth breathable insulated
    lined padded reversible adjustable foldable removable lightweight durable unbreakable stretch
    unisex scent scents disposable
    free discount sale italian french german swiss japanese american british
"""
_NUMBERS = """
    two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
    sixty seventy eighty ninety single double hundred
    thousand million dozen
"""
COLOURS, MATERIALS = frozenset(_COLOURS.split()), frozenset(_MATERIALS.split())
FACT_WORDS = COLOURS | MATERIALS | frozenset(f"{_CLAIMS}{_NUMBERS}".split())

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # scripts without word boundaries
_WORD = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
_ENDING = re.compile(r"(?:ings?|ance|ant|able|ed|es|en|s|e)$")


def words(text: str) -> list[str]:
    """The runs of letters, in lower case. In a script without spaces, each character."""
    return _WORD.findall(text.lower())


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """A crude stemmer, enough for "lined" to match "lining"."""
    bare = _ENDING.sub("", word.replace("colour", "color").replace("grey", "gray"))
    if len(bare) < 3 or word == "linen":
        return word.removesuffix("s") if len(word) > 3 else word
    return re.sub(r"(.)\1$", r"\1", bare)
