"""The stemmer: which words are forms of the same word."""

import re
from collections.abc import Container
from functools import cache

_IRREGULAR = (
    "swing swung|spring sprang sprung|sing sang sung|blow blew blown|forbid forbade forbidden|"
    "flee fled|outsell outsold|deal dealt|uphold upheld|mislead misled|axe axed axing|feed fed|"
    "buy bought|sell sold sale|win won|lose lost loss|fall fell fallen|rise rose risen|say said|"
    "find found|take took taken|make made|pay paid|go went gone going goes|"
    "die died dying death dead|get got gotten|see saw seen|sue sued suing suit|use used using|"
    "eye eyed eying|hold held|lead led|run ran|tell told|give gave given|build built|"
    "bring brought|catch caught|grow grew grown growth|leave left|steal stole stolen theft|"
    "break broke broken|send sent|spend spent|seek sought|keep kept|fly flew flown flight|"
    "drive drove driven|write wrote written|choose chose chosen choice|begin began begun|"
    "strike struck|sink sank sunk|shrink shrank shrunk|slide slid|meet met|show shown|"
    "draw drew drawn|throw threw thrown|fight fought|shoot shot|teach taught|come came|"
    "become became|freeze froze frozen|hide hid hidden|think thought|tie tied tying|"
    "overtake overtook overtaken|beat beaten|hear heard|admit admission|"
    "apologise apologize apology|acquire acquisition|expand expansion|extend extension|"
    "suspend suspension|decide decision|reduce reduction|produce production|"
    "introduce introduction|discover discovery|recover recovery|deliver delivery|merge merger|"
    "partner partnership|withdraw withdrew withdrawn withdrawal|threaten threat|respond response|"
    "enter entry|eat ate eaten|dig dug|rebuild rebuilt|hang hung|wear wore worn|shake shook shaken|"
    "tear tore torn|have has had"
)
_BASE_OF = {form: group.split()[0] for group in _IRREGULAR.split("|") for form in group.split()}
_INFLECTIONS = "ies>y ied>y s> es> ed>e ed> ing>e ing>"  # each ending, and what takes its place
_NOUN_ENDINGS = "ion>e ion> ation>e ation> ment> al>e al> ial>y ure>e ure> ance>e ance>"
_PAST = frozenset(
    "bought sold won lost fell rose said found took made paid went got saw held led ran told gave "
    "built brought caught grew left stole stolen broke sent spent sought kept flew drove wrote "
    "swung sang blew fled dealt upheld chose began struck sank met drew threw fought shot came "
    "became taken given seen shown slid shook tore agreed freed".split()
)


def stems(word: str, endings: str = _INFLECTIONS) -> list[str]:
    """Guesses at a lower-case word's base form, the likeliest first and the word itself last.

    The chunker's weights were trained with these guesses, in this order.
    """
    changes = (ending.split(">") for ending in endings.split())
    found = [word.removesuffix(old) + new for old, new in changes if word.endswith(old)]
    found += [stem[:-1] for stem in found if stem[-1:] == stem[-2:-1]]
    return [*(stem for stem in found if len(stem) > 2 and not word.endswith("ss")), word]


@cache
def bases(word: str) -> frozenset[str]:
    """Every word that this one may be a form of: "sale" and "sold" both give "sell"."""
    found = stems(word, f"{_INFLECTIONS} {_NOUN_ENDINGS}")
    return frozenset({*found, *(_BASE_OF.get(stem, stem) for stem in found)})


def is_past(word: str) -> bool:
    return word in _PAST or (word.endswith("ed") and not word.endswith("eed"))


def present(past: str, plural: bool, vocabulary: Container[str]) -> str:
    """A past verb in the present tense. One that has no known base form stays as it is."""
    guesses = [past[:-3] + "y"] if past.endswith("ied") else [past[:-1], past[:-2], past[:-3]]
    guesses = guesses if past.endswith("ed") else [past]  # "hit" and "cut" do not change
    if re.search(r"([bgmnpt])\1ed$", past):  # "topped"
        guesses.reverse()
    known = (base for base in guesses if base in vocabulary and base in bases(past))
    if not (base := _BASE_OF.get(past) or next(known, "")):
        return past
    if plural:
        return base
    if base.endswith(("s", "sh", "ch", "x", "o")):
        return f"{base}es"
    return f"{base[:-1]}ies" if base[-1] == "y" and base[-2] not in "aeiou" else f"{base}s"
