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
ASIDES = ("head", "script", "style", "noscript", "template", "figcaption", "iframe", "svg", "form")
BLOCKS = (
    *("p", "div", "br", "hr", "li", "dd", "dt", "tr", "pre", "blockquote", "figure", "section"),
    *(f"h{level}" for level in range(1, 7)),
)
BREAK = "\u2029"


def body_text(body: str) -> str:
    """Paragraphs with a blank line between them. Plain text is left as it is."""
    return _paragraphs(body) if TAG.search(body) else body


def html_text(text: str) -> str:
    """The same for text that is known to be HTML, and so has entities even if it has no tags."""
    return _paragraphs(text) if TAG.search(text) else html.unescape(text)


def _paragraphs(markup: str) -> str:
    # WordPress keeps paragraphs as blank lines, and only adds the tags when it shows a post.
    if not re.search(r"(?i)<p[ >]", markup):
        markup = re.sub(r"\n[ \t\r]*\n", BREAK, markup)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(f"<div>{markup}".encode(), parser)
    etree.strip_elements(root, *ASIDES, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, ("start", "end")):
        edge = BREAK if element.tag in BLOCKS else " " * (element.tag in ("td", "th"))
        pieces += [edge, (element.text if event == "start" else element.tail) or ""]
    paragraphs = (" ".join(part.split()) for part in "".join(pieces).split(BREAK))
    return "\n\n".join(filter(None, paragraphs))
