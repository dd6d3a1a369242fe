"""Between a shop's HTML and plain text."""

import html
import re

_BLOCK_TAGS = (
    "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|table|thead|tbody|tfoot|tr|caption|blockquote|section"
    "|article|header|footer|figure|figcaption|details|summary|pre|center|html|body"
)
_INLINE_TAGS = (
    r"a|b|i|u|em|strong|span|font|small|big|sup|sub|img|meta|link|iframe|video|source|picture"
    r"|mark|del|ins|strike|abbr|code|col|colgroup|wbr|o:p"
)
_REST = r"(?:\s[^<>]*)?/?>"
_BLOCK = re.compile(rf"(?i)</?(?:{_BLOCK_TAGS}){_REST}")
_INLINE = re.compile(rf"(?i)</?(?:{_INLINE_TAGS}){_REST}")
_TABLE_CELL = re.compile(rf"(?i)</?t[dh]{_REST}")
# Each search stops at the next opening, so that unclosed ones cannot make it quadratic.
_TABLE_ROW = re.compile(rf"(?is)<tr{_REST}((?:(?!<tr\b).)*?)</tr>")
_UNSEEN = re.compile(r"(?is)<!--(?:(?!<!--).)*?-->|<(script|style)\b[^<>]*>(?:(?!<\1\b).)*?</\1>")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff]")
_MEDIA = re.compile(r"(?i)<(?:img|iframe|video|table|a)\s|<table>")


def has_tags(value: str) -> bool:
    return bool(_BLOCK.search(value) or _INLINE.search(value))


def has_media(value: str) -> bool:
    """Whether HTML holds images, videos, tables or links."""
    return bool(_MEDIA.search(value))


def plain_text(value: str) -> str:
    """One line, less HTML tags and entities. Other text in angle brackets, as `<5 kg>`, stays."""
    return plain_lines(value).replace("\n", " ")


def plain_lines(value: str) -> str:
    """As `plain_text`, with one line break between blocks, list items and `<br>`s."""
    if "<" in value:
        value = _UNSEEN.sub(" ", value) or value
        if _BLOCK.search(value):  # then a single line break is only a space
            value = re.sub(r"(?<!\n)\n(?![\n•*-])", " ", re.sub(r"\r\n?", "\n", value))
        value = _TABLE_ROW.sub(_table_row, value)
        value = _INLINE.sub("", _TABLE_CELL.sub(" ", _BLOCK.sub("\n", value)))
    value = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity.group()), value)
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", value).splitlines())
    return "\n".join(filter(None, lines))


def _table_row(row: re.Match[str]) -> str:
    """A row of two cells is a label and its value."""
    cells = (_INLINE.sub("", _BLOCK.sub(" ", cell)).strip() for cell in _TABLE_CELL.split(row[1]))
    filled = list(filter(None, cells))
    line = f"{filled[0].rstrip(':')}: {filled[1]}" if len(filled) == 2 else " ".join(filled)
    return f"\n{line}\n"


def as_html(text: str) -> str:
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.splitlines() if line)
