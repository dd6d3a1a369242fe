"""Split a description into sentences, and tell prose from the entries of a list."""

import re
from collections.abc import Iterator

from modeling_styled2t.text_lexicon import words

LONGEST_FRAGMENT = 10  # words
_ABBREVIATION = r"(?<!\bapprox)(?<!\bApprox)(?<!\bNo)(?<!\bMr)(?<!\bSt)"
_SENTENCE_END = re.compile(
    rf"(?<=[^\s.!?]){_ABBREVIATION}[.!?]++[\"”’)]?(?=\s+[\"“]?[A-Z\d])|\n|[。！？]|(?=\s[•●▪])"
)
_BULLET = re.compile(r"^(?:[\s•●▪◦‣·✓✔]|[*–-](?=\s))+")
# A sentence with one of these is prose, not an entry of a list.
PROSE_WORDS = frozenset(
    "is are was were be been has have had will would can could may do does you your we our us i "
    "my it its this these they their she her he his who when so".split()
)
_VERB = re.compile(
    r"\b(?:offers?|adds?|makes?|gives?|creates?|brings?|lends?|keeps?|provides?|takes?|meets?"
    r"|allows?|completes?|adorns?|accentuates?|features|combines?|ensures?|becomes?|gets?)\b"
    r"|\w{3}s (?:a|an|the) "
)
_COMMANDS = "|".join(
    """
    add adjust allow apply assemble attach avoid bake blend boil charge check chill choose clean
    close combine connect consult consume cook cover defrost dilute discard discontinue dispose
    dissolve drink eat enjoy ensure feed fill follow freeze get give handle hang heat hold insert
    install keep lather lay leave let lift make massage measure mix note pat place plug pour
    preheat press protect pull push put refrigerate remove repeat replace reshape rinse rub select
    serve set shake soak spray spread sprinkle squeeze stir stop store supervise swipe take tap
    team thaw throw try turn unplug use wait wash wear wet wipe work
""".split()
)
_DIRECTION = re.compile(
    rf"(?i)(?:\w+ly |simply |just |always |then |first,? )?(?:{_COMMANDS})(?![\w-])"
    r"|[a-z]+(?<!s)(?<!ed) (?:a|an|the|your|it|them|away|well|before|after|until|onto|into)\b"
    r"|(?:step \d|for (?:best|external))"
)


def sentences(description: str) -> Iterator[str]:
    """Each sentence or list entry of a plain text."""
    start = 0
    for end in [*(mark.end() for mark in _SENTENCE_END.finditer(description)), len(description)]:
        if sentence := _BULLET.sub("", description[start:end]).strip():
            yield sentence
        start = end


def has_verb(text: str) -> bool:
    return not PROSE_WORDS.isdisjoint(words(text)) or bool(_VERB.search(text))


def is_direction(sentence: str) -> bool:
    """Whether it may tell the reader to do something, as "Pat dry with a towel" does."""
    return bool(_DIRECTION.match(sentence))


def is_prose(sentence: str) -> bool:
    found = words(sentence)
    return (
        len(sentence.split()) > LONGEST_FRAGMENT
        or has_verb(sentence)
        or found[:1] in (["the"], ["a"], ["an"], ["for"])
        or found[1:2] == ["to"]
        or sentence.endswith(("!", "?", ":"))
    )
