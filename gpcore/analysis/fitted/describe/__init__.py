"""A fit in words: its title, a sentence on each of its parts, and which inputs matter."""

from gpcore.analysis.fitted.describe.decomposition import Part, part_heights, part_sentence, parts
from gpcore.analysis.fitted.describe.inputs import idle_inputs, relevance
from gpcore.analysis.fitted.describe.sentences import describe, noise_sentence, reading_sentences
from gpcore.analysis.fitted.describe.titles import term_titles, title

__all__ = [
    "Part",
    "describe",
    "idle_inputs",
    "noise_sentence",
    "part_heights",
    "part_sentence",
    "parts",
    "reading_sentences",
    "relevance",
    "term_titles",
    "title",
]
