"""The forms in which a creature's name is looked up."""

import re
import unicodedata

_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("i", "us"), ("ae", "a"),
            ("ice", "ouse"), ("oxen", "ox"), ("es", "s"), ("pes", "ps"))  # fmt: skip


def key_for(name: str) -> str:
    """What makes two names the same: `Will-o'-Wisp` is `will o wisp`. Stored in libraries, so never change it."""
    text = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(re.sub(r"[\s\-‐-―−_,.()/:;]", " ", re.sub(r"['’‘\"]", "", text)).split()) or text


def loose_key_for(name: str) -> str:
    """The same for any order of words and without accents, so that `white ape` finds `Ape, White`."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", key_for(name)) if not unicodedata.combining(c))
    return " ".join(sorted(bare.split()))


def singulars(key: str) -> list[str]:
    """What it may be the plural of: `dire wolves`, `swarms of rats`."""
    words = key.split()[:8]
    return [
        " ".join([*words[:place], word.removesuffix(plural) + singular, *key.split()[place + 1 :]])
        for place, word in reversed(list(enumerate(words)))
        for plural, singular in _PLURALS
        if word.endswith(plural) and word != plural + singular
    ]
