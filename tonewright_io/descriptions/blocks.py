"""A description, in HTML or plain text, as blocks that know the headings above them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from .markup import BLOCK_TAGS, Kind, OpenTags, Token, is_content, tokenize, visible_text

BULLET = re.compile(r"[•●▪◦‣·✓✔]\s*|[*–-]\s+")
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INFORMAL = len(_HEADING_TAGS) + 1  # the level of a heading that is only bold, or ends in a colon
_LONGEST_HEADING = 6  # words, unless it is marked as one or ends in a colon
_SHORTCODE = re.compile(r"\[/?[a-zA-Z][^\[\]]*\]|\{[{%]")
_STRUCK_OUT = ("s", "del", "strike")
# Text that is appended while one of these is open would become part of it.
_TRAPS = (
    *"table td th ul ol li b strong a script style iframe".split(),
    *_HEADING_TAGS,
    *_STRUCK_OUT,
)


class Role(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    ITEM = auto()  # of a list
    ROW = auto()  # of a table; two cells are joined as "label: value"


@dataclass(frozen=True)
class Block:
    """A paragraph, a line, a heading, a list item or a table row."""

    text: str
    role: Role
    tokens: tuple[int, ...] = ()  # the places of its text among the description's tokens
    level: int = 0  # of a heading, or the depth of a list item
    is_plain: bool = True  # it has no link, image, shortcode or the like, and is in no table
    is_struck_out: bool = False
    headings: tuple[str, ...] = ()  # the outermost first; a list's lead-in counts as one


@dataclass(frozen=True)
class Description:
    tokens: Sequence[Token]
    blocks: Sequence[Block]
    open_heading: int  # the level of the outermost heading in force at its end, or 0
    is_unfinished: bool  # what is appended would land inside a table, a link or a comment

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)


class _BlockReader:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.blocks: list[Block] = []
        self.tags = OpenTags()
        self._tokens = tokens
        self._line: list[int] = []
        self._plain, self._bold, self._struck = True, True, False
        self._cells: list[int] = []  # for each cell of the open row, its first block
        self._header_row = True
        for place, token in enumerate(tokens):
            self._read(place, token)
            self.tags.step(token)
        self._end_line()
        self._end_row()

    def _read(self, place: int, token: Token) -> None:
        if token.tag in BLOCK_TAGS or (token.kind is Kind.NEWLINE and self._breaks_line(place)):
            self._end_line()
            if token.tag in ("tr", "table"):
                self._end_row()
            elif token.tag in ("td", "th") and token.kind is Kind.OPEN:
                self._cells.append(len(self.blocks))
                self._header_row &= token.tag == "th"
        elif token.kind in (Kind.TEXT, Kind.NEWLINE):
            self._line.append(place)
            if is_content(token):
                self._bold &= bool(self.tags.count("b", "strong", "em", "i", "u", "dt", "summary"))
                self._struck |= bool(self.tags.count(*_STRUCK_OUT))
                self._plain &= not self.tags.count("a", "table", "figure", "blockquote", "ol")
        elif is_content(token):
            self._plain = False

    def _breaks_line(self, place: int) -> bool:
        """Inside an element a line break is a space, unless it is doubled or a bullet follows."""
        following = "".join(token.source for token in self._tokens[place + 1 : place + 2])
        return (
            not self.tags.count(*BLOCK_TAGS - {"pre"})
            or self._tokens[place].source.count("\n") > 1
            or bool(BULLET.match(following))
        )

    def _end_line(self) -> None:
        if text := visible_text("".join(self._tokens[place].source for place in self._line)):
            plain = self._plain and not _SHORTCODE.search(text)
            role, level = self._role(text)
            self.blocks.append(Block(text, role, tuple(self._line), level, plain, self._struck))
        self._line, self._plain, self._bold, self._struck = [], True, True, False

    def _role(self, text: str) -> tuple[Role, int]:
        for level, tag in enumerate(_HEADING_TAGS, 1):
            if self.tags.count(tag):
                return Role.HEADING, level
        if (self.tags.count("li") or BULLET.match(text)) and not text.endswith((":", "：")):
            return Role.ITEM, self.tags.count("ul", "ol")
        stands_out = (self._bold or text.isupper()) and not re.search(r"[:\d]|[.!]$", text)
        if text.endswith((":", "：")) or (stands_out and len(text.split()) <= _LONGEST_HEADING):
            return Role.HEADING, _INFORMAL
        return Role.PARAGRAPH, 0

    def _end_row(self) -> None:
        """A row with one filled cell is only layout, and keeps its lines."""
        bounds = zip(self._cells, [*self._cells[1:], len(self.blocks)], strict=False)
        cells = [" ".join(block.text for block in self.blocks[a:b]) for a, b in bounds if a < b]
        if len(cells) > 1:
            is_pair = len(cells) == 2 and not self._header_row
            text = f"{cells[0].rstrip(': ')}: {cells[1]}" if is_pair else " | ".join(cells)
            role, level = (Role.HEADING, _INFORMAL) if self._header_row else (Role.ROW, 0)
            struck = any(block.is_struck_out for block in self.blocks[self._cells[0] :])
            self.blocks[self._cells[0] :] = [Block(text, role, (), level, False, struck)]
        self._cells, self._header_row = [], True


def _is_unmarked_heading(block: Block, following: Block | None) -> bool:
    """A few words with no closing mark, such as "Free from", above a list or another line."""
    return bool(
        following
        and block.role is Role.PARAGRAPH
        and len(block.text.split()) <= (_LONGEST_HEADING if following.role is Role.ITEM else 3)
        and not re.search(r"[:\d,]|[.!*]$", block.text)
        and (following.role is Role.ITEM or _USUAL_HEADING.search(block.text))
    )


_USUAL_HEADING = re.compile(
    r"(?i)(?:\b(?:from|of|with|for|to|use|included|includes|contains?|separately|details|features"
    r"|benefits|specs|specifications|description|ingredients|directions|instructions|application"
    r"|care|warnings?|allergens|extras|accessories|like|need|required|without)|\?)$"
)


def _under_headings(blocks: Sequence[Block]) -> tuple[list[Block], int]:
    result: list[Block] = []
    headings: dict[int, str] = {}  # by level
    lead_ins: dict[int, str] = {}  # by the depth of the list that they introduce
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if _is_unmarked_heading(block, following):
            block = replace(block, role=Role.HEADING, level=_INFORMAL)
        if block.role is Role.HEADING:
            headings = {level: text for level, text in headings.items() if level < block.level}
        depth = block.level if block.role is Role.ITEM else -1
        lead_ins = {level: text for level, text in lead_ins.items() if level <= depth}
        result.append(replace(block, headings=(*headings.values(), *lead_ins.values())))
        if block.role is Role.HEADING:
            headings[block.level] = block.text
        elif following and following.role is Role.ITEM and following.level > depth:
            last_sentence = re.split(r"(?<=[.!?]) ", block.text)[-1]
            if block.role is Role.ITEM or _INTRODUCES.search(last_sentence):
                lead_ins[following.level] = last_sentence
    return result, min(headings, default=0)


_INTRODUCES = re.compile(
    r"(?i)\b(?:following|below|these|not|no|none|without|separately|also|avoid|free (?:from|of))\b"
    r"|\b(?:le(?:ft|aves?) out|skips?|ditch\w*|goodbye|never|instead|others?|pairs?|goes|need)\b"
    r"|n['’]t\b|(?:\.\.\.|…|[\w?])$"
)


@lru_cache(maxsize=32)
def parse_description(source: str) -> Description:
    tokens = tokenize(source)
    reader = _BlockReader(tokens)
    blocks, open_heading = _under_headings(reader.blocks)
    cut_short = any(
        t.kind is Kind.TEXT and re.search(r"<!--|<[/a-z][^<>]*$", t.source) for t in tokens
    )
    return Description(tokens, blocks, open_heading, cut_short or bool(reader.tags.count(*_TRAPS)))


def plain_lines(source: str) -> str:
    """The visible text, with a line for each block."""
    if "<" not in source:  # most cells
        return "\n".join(filter(None, map(visible_text, source.splitlines())))
    return parse_description(source).text


def plain_text(source: str) -> str:
    """The visible text on one line."""
    return plain_lines(source).replace("\n", " ")
