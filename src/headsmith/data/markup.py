"""An article's text out of its HTML."""

import html
import re

from lxml import etree

TAG = re.compile(
    r"</(p|div|span|a|h\d|li|em|strong|[biu]|blockquote|figure|table|script|sup|article)>"
    r"|<(p|br) ?/?>|<(p|img) \w+=|<!-- wp:",
    re.IGNORECASE,
)
# None of these is read as part of the story.
ASIDES = (
    *("title", "script", "style", "noscript", "template", "figcaption", "iframe", "svg"),
    *("audio", "video", "button", "label", "select", "textarea"),
)
BLOCKS = (
    *("p", "div", "br", "hr", "li", "dd", "dt", "tr", "pre", "blockquote", "figure", "section"),
    *(f"h{level}" for level in range(1, 7)),
)
BREAK = "\u2029"
# The parser searches all open tags for each stray end tag, so its time grows with their product.
MAX_TAGS = 30_000
TOO_MANY_TAGS = f"has a text with more than {MAX_TAGS:,} HTML tags"
BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


def body_text(body: str) -> str:
    """Paragraphs with a blank line between them. Plain text is left as it is."""
    return _paragraphs(body) if TAG.search(body) else body


def html_text(text: str) -> str:
    """The same for text that is known to be HTML, and so has entities even if it has no tags."""
    return _paragraphs(text) if TAG.search(text) else html.unescape(text)


def _paragraphs(markup: str) -> str:
    if markup.count("<") > MAX_TAGS:
        raise ValueError(TOO_MANY_TAGS)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Story())
    text = etree.fromstring(f"<div>{markup}".encode(), parser)
    paragraphs = (" ".join(part.split()) for part in text.split(BREAK))
    return "\n\n".join(filter(None, paragraphs))


class _Story:
    """Takes the parser's events. Its tree would end at a certain depth, and at an `</html>`."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._run: list[str] = []
        self._asides = self._paragraphs = 0

    def start(self, tag: str, attributes: object) -> None:
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def data(self, text: str) -> None:
        if not self._asides:
            self._run.append(text)

    def close(self) -> str:
        return "".join(self._pieces + self._run)

    def _edge(self, tag: str, step: int) -> None:
        text, self._run = "".join(self._run), []
        # WordPress keeps paragraphs as blank lines, and only adds the tags when it shows a post.
        self._pieces.append(text if self._paragraphs else BLANK_LINE.sub(BREAK, text))
        if not self._asides:
            self._pieces.append(BREAK if tag in BLOCKS else " " * (tag in ("td", "th")))
        self._asides += step * (tag in ASIDES)
        self._paragraphs += step * (tag == "p")
