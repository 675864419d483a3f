"""The web's and the terminal's markup, which every edition's reader sees through alike."""

import re
from html import unescape

_COLOURS = re.compile(r"\x1b\[[0-9;]{0,20}m")
_COMMENT = re.compile(r"<!--(?:[^<-]|<(?!!--)|-(?!->))*+-->")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]]{0,200})\]\]")
_LINK = re.compile(
    r"\[([^\[\]]{0,200})\]\((?=[/#.]|\w{1,200}[:./]|[a-zA-Z][\w-]{0,200}\))(?:[^()]|\([^()]{0,200}\)){0,400}\)"
)


def without_colours(text: str) -> str:
    return _COLOURS.sub("", text)


def without_comments(text: str) -> str:
    """What a page hides is not part of it. The lines keep their numbers."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def without_wiki_links(text: str) -> str:
    return _WIKI_LINK.sub(r"\1", text)


def as_shown(text: str) -> str:
    """With HTML's entities and Markdown's links as a reader of the page would see them."""
    if "&" in text:
        text = unescape(re.sub(r"&#(?=\d{8})", "", text))
    return _LINK.sub(r"\1", without_wiki_links(text)) if "[" in text else text
