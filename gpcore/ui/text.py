"""Users' text stays text."""

import re


def literal(text: object) -> str:
    """`text` for any place where Streamlit reads Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Emoji codes, icons and web addresses are found after unescaping; a word joiner splits them.
    return re.sub(r"(\\[:@])|(?<=www)(?=\\\.)", "\\1\u2060", escaped)


def bullets(sentences: list[str]) -> str:
    return "\n".join(f"- {literal(sentence)}" for sentence in sentences)
