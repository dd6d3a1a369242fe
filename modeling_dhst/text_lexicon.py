"""The English words that the guard and the casing rules know by name."""

import re
from functools import cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _set("a an the")
BE = _set("is are was were be been being am")
QUESTION_WORDS = _set("who whom whose what which where when why how")
LIGHT_PREPOSITIONS = _set("of in on at for with as to about into")
# A rewrite may add or drop these. Every other word of the source has to stay.
FUNCTION_WORDS = (
    ARTICLES
    | BE
    | QUESTION_WORDS
    | LIGHT_PREPOSITIONS
    | _set("has have had having do does did doing will and 's it its they their them that")
    | _set("this these those there here")
)
# True of any story, so a rewrite may add them.
FRAME_WORDS = _set(
    "inside behind meet explained explaining know we you need look looking closer next move story "
    "much many long far yes by one thing happens happened happening comes coming means"
)
FUTURE_FRAMES = _set("plan plans planned planning set ahead")

NEGATIONS = _set("not no never without nor neither none nobody nothing")
POSSIBLE = _set("may might could")
# What follows one of these must still follow it.
BINDERS = NEGATIONS | _set(
    "from by after before against over under than despite amid if until unless while but near "
    "above below since during via versus vs between beyond only nearly almost least first "
    "likely unlikely possible possibly alleged allegedly reportedly former ex"
)
# Likewise, for verbs that deny, prevent or merely intend what follows.
BINDING_VERBS = _set(
    "stop deny refuse fail halt avoid prevent quit consider aim hope try mull threaten"
)
SAYING = _set(
    "say tell warn claim find show suggest report confirm admit predict argue reveal allege insist"
)
INFORMANTS = _set("source study survey poll analyst")
SPEAKERS = _set(
    "report paper newspaper media magazine agency data memo draft filing document police official "
    "minister ministry regulator executive exec chief chairman president expert scientist "
    "researcher investigator auditor lawyer judge court union group watchdog"
)
NUMBER_WORDS = _set("one two three four five six seven eight nine ten twelve dozen hundred half")
STATES = _set("want need know own seem believe include contain belong prefer exist deserve")
TIMES = _set(
    "january february march april may june july august september october november december monday "
    "tuesday wednesday thursday friday saturday sunday today tonight tomorrow week weekend month "
    "year quarter spring summer autumn fall winter soon day"
)
GRAVE = _set(
    "die dead deadly kill murder fatal fatality suicide massacre manslaughter homicide rape abuse "
    "assault victim funeral mourn grief injure injury wound stab shooting gunman bomb terror "
    "terrorist hostage kidnap drown casualty genocide torture tragedy tragic overdose cancer "
    "crash earthquake tsunami famine outbreak airstrike obituary suffer"
)
PLAYFUL = _set("? ! meet you your next yes guess wow fun")
SMALL_WORDS = ARTICLES | _set("and but or nor of in on at for as to by via vs per")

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
    "enter entry|eat ate eaten|dig dug|rebuild rebuilt|hang hung|wear wore worn|shake shook shaken"
)
_BASE_OF = {form: group.split()[0] for group in _IRREGULAR.split("|") for form in group.split()}
_SUFFIXES = ("s", "es", "ed", "ing", "ion", "ation", "ment", "al", "ure", "ance")
_PAST = _set(
    "bought sold won lost fell rose said found took made paid went got saw held led ran told gave "
    "built brought caught grew left stole stolen broke sent spent sought kept flew drove wrote "
    "swung sang blew fled dealt upheld chose began struck sank met drew threw fought shot came "
    "became taken given seen shown"
)


@cache
def bases(word: str) -> frozenset[str]:
    """What a lower-case word may be a form of, itself included. Some of them are no words."""
    found = {word, _BASE_OF.get(word, word)}
    for suffix in _SUFFIXES:
        stem = word.removesuffix(suffix)
        if stem != word and len(stem) >= 3 and not (suffix == "s" and stem.endswith("s")):
            undoubled = re.sub(r"([^aeiou])\1$", r"\1", stem)
            more = {stem + "e", undoubled, re.sub("i$", "y", stem)}
            found |= {stem} if suffix == "s" else {stem, *more}
    return frozenset(found | {_BASE_OF.get(base, base) for base in found})


def is_past(word: str) -> bool:
    return word in _PAST or (word.endswith("ed") and not word.endswith("eed"))
