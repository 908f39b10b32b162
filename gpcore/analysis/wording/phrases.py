"""Small pieces of grammar."""

from collections.abc import Iterable


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[0].lower() + text[1:]


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def listed(items: Iterable[object], most: int = 6, word: str = "and") -> str:
    """Such as "a, b and c", or past `most` of them "a, b and 5 others"."""
    texts = list(map(str, items))
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1} others"]
    return f"{', '.join(texts[:-1])} {word} {texts[-1]}" if texts[1:] else "".join(texts)
