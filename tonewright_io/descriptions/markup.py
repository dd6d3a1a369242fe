"""HTML as a list of tokens that remember their exact source, so that an edit loses nothing."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from html.parser import HTMLParser

BLOCK_TAGS = frozenset(
    "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 table thead tbody tfoot tr td th caption "
    "blockquote section article header footer figure figcaption details summary pre center html "
    "body main aside nav address form fieldset".split()
)
FORMATTING_TAGS = frozenset("b i u em strong span font small big mark meta wbr o:p".split())
_OTHER_TAGS = frozenset(
    "a sup sub img link iframe video audio source picture del ins s strike abbr code col colgroup "
    "script style head title button label input svg embed object noscript cite q time".split()
)
_KNOWN_TAGS = BLOCK_TAGS | FORMATTING_TAGS | _OTHER_TAGS
VOID_TAGS = frozenset("br hr img meta link source col wbr input embed".split())
_LINE_BREAK = re.compile(r"([^\S\r\n]*+[\r\n]\s*+)|(?:[^\S\r\n]*+\S++)++|\s++")
_ENTITY = re.compile(r"&#?\w{1,32};")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff]")


class Kind(Enum):
    OPEN = auto()
    CLOSE = auto()
    TEXT = auto()
    NEWLINE = auto()  # white space with a line break in it
    UNSEEN = auto()  # a comment, a script or a style sheet


@dataclass(frozen=True)
class Token:
    kind: Kind
    source: str
    tag: str = ""


class _Tokenizer(HTMLParser):
    """Notes where each token starts. Other text in angle brackets, such as `<Co>`, stays text."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.starts: list[tuple[int, Kind, str]] = [(0, Kind.TEXT, "")]
        self._lines = [0, *(found.end() for found in re.finditer("\n", source))]
        self._tags = set(_KNOWN_TAGS)
        self.feed(source)
        self._note(Kind.TEXT)  # whatever the source left unfinished

    def _note(self, kind: Kind, tag: str = "") -> None:
        line, column = self.getpos()
        if kind is not Kind.TEXT or self.starts[-1][1] is not Kind.TEXT:
            self.starts.append((self._lines[line - 1] + column, kind, tag))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if re.fullmatch(r"[a-z]+[-:][a-z-]+", tag) or any(value for _, value in attrs):
            self._tags.add(tag)
        self._note(Kind.OPEN if tag in self._tags else Kind.TEXT, tag)

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self._note(Kind.CLOSE if tag in self._tags else Kind.TEXT, tag)

    def handle_data(self, data: str) -> None:
        in_code = self.starts[-1][1:] in ((Kind.OPEN, "script"), (Kind.OPEN, "style"))
        self._note(Kind.UNSEEN if in_code else Kind.TEXT)

    def handle_comment(self, data: str) -> None:
        self._note(Kind.UNSEEN)

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers read Word's `<![if …]>` as a comment; the base class may raise."""
        return self.parse_bogus_comment(i)


def tokenize(source: str) -> list[Token]:
    """The sources of the tokens, joined, are the input again."""
    starts = _Tokenizer(source).starts if "<" in source else [(0, Kind.TEXT, "")]
    ends = [start for start, _, _ in starts[1:]] + [len(source)]
    tokens = []
    for (start, kind, tag), end in zip(starts, ends, strict=True):
        if kind is Kind.TEXT:
            pieces = _LINE_BREAK.finditer(source[start:end])
            tokens += [Token(Kind.NEWLINE if p[1] else Kind.TEXT, p[0]) for p in pieces]
        else:
            tokens.append(Token(kind, source[start:end], tag))
    return tokens


def has_tags(source: str) -> bool:
    return "<" in source and any(token.tag for token in tokenize(source))


def visible_text(source: str) -> str:
    """Text with its entities decoded and single spaces. `R&D` has no entity: that needs a `;`."""
    decoded = _ENTITY.sub(lambda entity: html.unescape(entity[0]), source)
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", decoded)).split())


def as_html(text: str) -> str:
    """Plain text as HTML, with a paragraph for each line."""
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.splitlines() if line)


def without(tokens: Sequence[Token], removed: Collection[int]) -> str:
    """The source less the text tokens at these places, and less the elements that this empties."""
    kept: list[str] = []
    elements: list[tuple[int, int]] = []  # for each open one: its place in `kept` and in `tokens`
    last_content = last_removed = -1
    for place, token, closed in _with_closings(tokens):
        if token and token.kind is Kind.CLOSE and closed:
            kept.append(token.source)
        for _ in range(closed):
            start, opened = elements.pop()
            if last_content < opened < last_removed:
                del kept[start:]
        if token is None or (token.kind is Kind.CLOSE and closed):
            continue
        is_break = token.tag == "br" or token.kind is Kind.NEWLINE
        if place in removed:
            last_removed = place
        elif not (is_break and last_removed > last_content and _ends_line(tokens, place, removed)):
            if token.kind is Kind.OPEN and token.tag not in VOID_TAGS:
                elements.append((len(kept), place))
            if is_content(token):
                last_content = place
            kept.append(token.source)
    return "".join(kept).strip() if last_content >= 0 else ""


def _ends_line(tokens: Sequence[Token], place: int, removed: Collection[int]) -> bool:
    """Whether this line break belongs to a removed line, give or take a few closing tags."""
    for before in range(place - 1, max(place - 6, -1), -1):
        if before in removed:
            return True
        if tokens[before].tag in BLOCK_TAGS or tokens[before].kind is Kind.NEWLINE:
            break
    return False


def is_content(token: Token) -> bool:
    """Whether it is text, or markup that is more than layout: an image, a link, a comment."""
    if token.kind is Kind.OPEN:
        return token.tag == "table" or token.tag not in BLOCK_TAGS | FORMATTING_TAGS
    return token.kind is Kind.UNSEEN or (
        token.kind is Kind.TEXT and bool(visible_text(token.source))
    )


def _with_closings(tokens: Sequence[Token]) -> Iterator[tuple[int, Token | None, int]]:
    """Each token with the number of open elements that it closes, and at last the end."""
    open_tags = OpenTags()
    for place, token in enumerate(tokens):
        yield place, token, open_tags.step(token)
    yield len(tokens), None, len(open_tags.stack)


class OpenTags:
    """The elements that are open at a place in the source."""

    def __init__(self) -> None:
        self.stack: list[str] = []
        self._counts = Counter[str]()

    def count(self, *tags: str) -> int:
        return sum(self._counts[tag] for tag in tags)

    def step(self, token: Token) -> int:
        """Move past a token. Returns how many elements it closes, as `<li>` closes an open one."""
        before, innermost = len(self.stack), "".join(self.stack[-1:])
        if token.kind is Kind.CLOSE and self.count(token.tag):
            while self._pop() != token.tag:
                pass
        elif token.kind is Kind.OPEN and (
            innermost == token.tag == "li"
            or (innermost == "p" and token.tag in BLOCK_TAGS - {"br"})
        ):
            self._pop()
        closed = before - len(self.stack)
        if token.kind is Kind.OPEN and token.tag not in VOID_TAGS:
            self.stack.append(token.tag)
            self._counts[token.tag] += 1
        return closed

    def _pop(self) -> str:
        self._counts[self.stack[-1]] -= 1
        return self.stack.pop()
