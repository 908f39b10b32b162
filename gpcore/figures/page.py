"""An HTML page of text, tables and charts that opens without a network, and prints well."""

from dataclasses import dataclass, field
from html import escape

import pandas as pd

from gpcore.figures.base import Figure, to_json
from gpcore.figures.plotly_js import PLOTLY_JS

# The text is as wide as on A4 or Letter paper, so that charts need no redrawing to be printed.
_STYLE = """
@page { margin: 16mm 14mm; }
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; }
body { max-width: 680px; margin: auto; padding: 1.5rem 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.7rem; line-height: 1.2; margin: 0 0 0.3rem; }
h2 { font-size: 1.15rem; margin: 1.6rem 0 0.4rem; border-bottom: 1px solid #ccc; }
h1, h2 { break-after: avoid; }
p, ul { margin: 0.5rem 0; }
ul { padding-left: 1.2rem; }
li { margin: 0.3rem 0; }
.notes { white-space: pre-wrap; }
.small { color: #555; font-size: 0.85rem; }
table { border-collapse: collapse; margin: 0.7rem 0; font-size: 0.9rem; }
table { display: block; overflow-x: auto; overflow-wrap: normal; }
th, td { border-bottom: 1px solid #ddd; padding: 0.2rem 1.2rem 0.2rem 0; text-align: left; }
figure { margin: 0.7rem 0; }
section, figure, tr, li { break-inside: avoid; }
@media print { body { padding: 0; font-size: 13.5px; } table { display: table; } }
"""
_SCRIPT = """
for (const place of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(place.dataset.figure);
  layout.font = { family: "system-ui, sans-serif", ...layout.font };
  for (const name of Object.keys(layout).filter((each) => /^[xy]axis/.test(each))) {
    layout[name] = { automargin: true, zeroline: false, ...layout[name] };
  }
  Plotly.newPlot(place, data, layout, { responsive: true, displayModeBar: false });
}
"""


@dataclass
class Page:
    """Everything is escaped on its way in."""

    title: str
    parts: list[str] = field(default_factory=list)

    def section(self, title: str) -> None:
        """All that follows, up to the next, stays on one sheet of paper if it fits."""
        self.parts.append(f"</section><section><h2>{escape(title)}</h2>")

    def paragraph(self, text: str, style: str = "") -> None:
        if text.strip():
            self.parts.append(f'<p class="{style}">{escape(text.strip())}</p>')

    def points(self, sentences: list[str]) -> None:
        self.parts.append(f"<ul>{''.join(f'<li>{escape(each)}</li>' for each in sentences)}</ul>")

    def table(self, frame: pd.DataFrame) -> None:
        with pd.option_context("display.max_colwidth", None):
            self.parts.append(frame.to_html(index=False, border=0, na_rep=""))

    def chart(self, figure: Figure, caption: str = "") -> None:
        alt, data = escape(figure["layout"]["meta"]["alt"]), escape(to_json(figure))
        self.parts.append(
            f'<figure><div role="img" aria-label="{alt}" data-figure="{data}"></div>'
            f'<figcaption class="small">{escape(caption)}</figcaption></figure>'
        )

    def html(self, is_whole: bool = True) -> str:
        """Unless it `is_whole`, it needs a copy of `PLOTLY_JS` beside it."""
        plotly = f">{PLOTLY_JS.read_text('utf-8')}" if is_whole else f' src="{PLOTLY_JS.name}">'
        title, body = escape(self.title), "\n".join(self.parts)
        return (
            '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width">\n'
            f"<title>{title}</title><style>{_STYLE}</style>\n"
            f"<script{plotly}</script>\n"
            f"<section><h1>{title}</h1>\n{body}</section>\n<script>{_SCRIPT}</script></html>\n"
        )
