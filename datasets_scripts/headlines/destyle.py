"""Take the style out of a headline or an informal sentence by rule, with no model."""

import re
from collections.abc import Callable, Sequence

_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|should|would|will|has|have|to|much|many)\b"
_Rule = tuple[str, str | Callable[[re.Match[str]], str]]
_SILENT_E = re.compile(
    r"(?:[cuvz]|[^s]s|[^gn]g|[^aeioulrw]l|[^aeo]at|creat|chang|quir|[pl]et|[cnv]it|mot"
    r"|[^aeiou](?:[aiou][dk]|[aiu]r|[iu]n|[ao]m|ut)|^[^aeiou]+[aeiou][^aeiouwxy])$"
)
_NO_NEWS = r"(?:be|hav|(?:some|any|every|no)?th|dur|interest|amaz|bor|excit|miss)ing\b"
# The subject of a statement, with no pronoun or clause in it.
_SUBJECT = (
    r"^(?!.*\?)((?:(?!\b(?:I|you|we|they|it|that|there|if|wh(?:o|at|y|ere|en|ich)|how)\b).)+?) "
)


def _present(match: re.Match[str]) -> str:
    """From "is making" or "have tried" to "makes" or "try". Spelling alone finds the stem."""
    subject, auxiliary, stem, ending = match.groups()
    if re.search(r"(?i).[aeiou]([bdgmnprt])\1$", stem):
        stem = stem[:-1]
    elif ending.lower() == "ed" and stem.endswith("i"):
        stem = stem[:-1] + "y"
    elif _SILENT_E.search(stem.lower()):
        stem += "e"
    if auxiliary.lower() in ("is", "has"):
        stem = re.sub(r"(?<=[^aeiou])y$", "ie", stem)
        stem += "es" if re.search(r"(?:[osxz]|[cs]h)$", stem) else "s"
    return f"{subject} {stem}"


_EVERYWHERE: list[_Rule] = [
    (r"\bwon't\b", "will not"),
    (r"\bcan'?t\b", "cannot"),
    (r"\b(do|does|did|is|are|was|were|has|have|had|would|should|could)n'?t\b", r"\1 not"),
    (r"\b(it|that|there|here|what|who|he|she)'s(?! (?:been|got)\b)", r"\1 is"),
    (r"(?<=\w)'re\b", " are"),
    (r"(?<=\w)'ll\b", " will"),
    (r"(?<=\w)'ve\b", " have"),
    (r"\bi'?m\b", "I am"),
    (r"(?<!not )\b(?:really|totally|actually|literally|absolutely|seriously|super) ", ""),
    (r"[\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]|(?<!\w)[:;]-?[)(DP](?!\w)", ""),
]
_HEADLINES: list[_Rule] = [
    (r"^(?:here is|this is|that is) (?=why|how|what)", ""),
    (r"^(?:what|everything|all) (?:you need|you have|we need) to know about ", ""),
    (r"^(?:an? (?:\w+ )?(?:look at|guide to|introduction to)|inside|behind|meet) ", ""),
    (r"^(?:introducing|announcing|understanding|exploring) ", ""),
    (r"^(?:\d+|three|five|seven|ten) reasons (?:why )?(?!to\b|for\b)", ""),
    (rf"^(?:why|how) (?!{_AUXILIARY}|\W|.*\?$)", ""),
    (r"^how to ", ""),
    (r",? explained$|[:,.] here is (?:why|how)$", ""),
    (r"^((?:after|before|as|with|in|at|amid|despite|for|when) [^,?:]+), ([^,?:]+)$", r"\2 \1"),
    (r"^according to ([^,]+), (.+)$", r"\2, \1 says"),
    (r"^([^:?(]+): ([^:?]+)$", r"\2 - \1"),
    (r"\b(?:amazing|awesome|incredible|ultimate|stunning|mind-blowing|finally) ", ""),
    (r"\b(?:is|are) (?:going|about) to ", "to "),
    # A wire headline tells the news in the simple present, and the future with "to".
    (rf"{_SUBJECT}(is|are) (?!{_NO_NEWS})([a-z]{{2,}})(ing)\b", _present),
    (rf"{_SUBJECT}(has|have) ([a-z]+[a-df-z])(ed)\b", _present),
    (rf"{_SUBJECT}will (?!not\b|never\b|of\b|to\b)(?=\w)", r"\1 to "),
    (r"(?<![\w-])(?:the|an?) (?=\S)", ""),
    (r"[!.]+$", ""),
]
_SHORT_FORMS = {"u": "you", "ur": "your", "r": "are", "y": "why", "ya": "you", "yeah": "yes"}
_SHORT_FORMS |= {"gonna": "going to", "wanna": "want to", "gotta": "have to", "kinda": "somewhat"}
_SHORT_FORMS |= {"cuz": "because", "coz": "because", "plz": "please", "pls": "please", "i": "I"}
_SHORT_FORMS |= {"ppl": "people", "thats": "that is", "lots of": "many", "kids": "children"}
_SHORT_FORMS |= {"guy": "man", "guys": "people", "stuff": "things", "tho": "though", "nope": "no"}
_OBJECT = r"(?= (?:an?|the|some|any|more|your|my|it)\b)"
# The model is trained in the reverse direction, from formal to everyday words, so each formal word
# must be safe to replace by its everyday one.
_EVERYDAY = {
    f"get{_OBJECT}": "obtain",
    f"got{_OBJECT}": "received",
    f"need{_OBJECT}": "require",
    f"needs{_OBJECT}": "requires",
    f"give{_OBJECT}": "provide",
    f"use{_OBJECT}": "utilize",
    f"show{_OBJECT}": "demonstrate",
    f"start{_OBJECT}": "begin",
    "try(?= to )": "attempt",
    "tried(?= to )": "attempted",
    "want(?= to )": "wish",
    "(?:have|need) to": "must",
    "help(?= you| me| them)": "assist",
    "about(?= \\d)": "approximately",
    "find out": "determine",
    "talk about": "discuss",
    "a lot of": "a great deal of",
    "kind of": "type of",
    "pretty(?= \\w)": "fairly",
    "buy": "purchase",
    "bought": "purchased",
    "seems": "appears",
    "happen": "occur",
    "happens": "occurs",
    "happened": "occurred",
    "stay": "remain",
    "big": "large",
    "bigger": "larger",
    "cheap": "inexpensive",
    "whole": "entire",
    "enough": "sufficient",
    "wrong": "incorrect",
    "maybe": "perhaps",
    "usually": "typically",
    "doctor": "physician",
    "car": "vehicle",
    "movie": "film",
    "kid": "child",
    "mom": "mother",
    "dad": "father",
    "thanks": "thank you",
}
_SENTENCES: list[_Rule] = [
    (r"\b(?:lol|lmao|omg|(?:ha){2,}|hmm+|wow)\b[,.!]*", ""),
    (r"^(?:(?:well|oh|hey|ok|okay)\b,? )+", ""),
    # Were a linking word dropped, a model would learn to add one to any sentence.
    (r"^and\b,?", "in addition,"),
    (r"^but\b,?", "however,"),
    (r"^so\b,?", "therefore,"),
    # A capital inside a sentence is a name's.
    *((rf"(?<![\w'-])(?:^|(?-i:(?=[a-z]))){w}(?![\w'-])", to) for w, to in _EVERYDAY.items()),
    *((rf"(?<![\w'.-]){short}(?![\w'-]|\.\w)", full) for short, full in _SHORT_FORMS.items()),
    (r"[?!]*\?[?!]*", "?"),
    (r"!+|\.{2,}", "."),
    (r"(?<=\w)\s*$", "."),
]


def are_sentences(texts: Sequence[str]) -> bool:
    """Whether these are prose, not headlines, by how many end in a full stop or an exclamation."""
    return sum(text.endswith((".", "!")) for text in texts) > 0.4 * len(texts)


def destyle(text: str, sentence: bool = False) -> str:
    """A headline loses its frame, articles and tenses, and a sentence its informal words."""
    text = text.replace("’", "'")
    for pattern, plain in [*_EVERYWHERE, *(_SENTENCES if sentence else _HEADLINES)]:
        text = " ".join(re.sub(pattern, plain, text, flags=re.IGNORECASE).split())
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() else text
