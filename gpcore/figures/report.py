"""One HTML page that holds a whole analysis, and opens without a network."""

from dataclasses import dataclass, field
from functools import partial
from html import escape
from importlib.resources import files
from pathlib import Path

import pandas as pd

from gpcore.analysis.answers.questions import Answer
from gpcore.analysis.checks import check
from gpcore.analysis.fitted.describe import describe
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import parameter_table
from gpcore.analysis.fitted.slices import anchor
from gpcore.analysis.search import held_out_scores
from gpcore.analysis.storage.saving import Analysis
from gpcore.analysis.views.groups import Grouping
from gpcore.analysis.wording import plain
from gpcore.figures.answers import answer_figure, answer_table
from gpcore.figures.base import Figure, figure, to_json
from gpcore.figures.checks import forecast_figure, held_out_figure, how_rows_are_left_out
from gpcore.figures.groups import multiples_figure
from gpcore.figures.parts import parts_of, relevance_figure
from gpcore.figures.scenes import MOST_FACETS, Look, clouds_of, scenes_of

PLOTLY_JS = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; }}
body {{ max-width: 62rem; margin: auto; padding: 1rem; }}
table {{ border-collapse: collapse; }}
th, td {{ border-bottom: 1px solid #ddd; padding: 0.2rem 1.5rem 0.2rem 0; text-align: left; }}
</style>
<script>{plotly}</script>
<h1>{title}</h1>
{body}
<script>
for (const place of document.querySelectorAll("[data-figure]")) {{
  const {{ data, layout }} = JSON.parse(place.dataset.figure);
  Plotly.newPlot(place, data, layout, {{ responsive: true, displayModeBar: false }});
}}
</script>
</html>
"""


@dataclass
class _Body:
    """Everything is escaped on its way in."""

    parts: list[str] = field(default_factory=list)

    def section(self, title: str, sentences: list[str]) -> None:
        items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
        self.parts.append(f"<h2>{escape(title)}</h2><ul>{items}</ul>")

    def table(self, frame: pd.DataFrame, digits: int = 6) -> None:
        written = partial(plain, digits=digits)
        self.parts.append(frame.to_html(index=False, border=0, float_format=written, na_rep=""))

    def charts(self, *figures: Figure | None) -> None:
        for each in filter(None, figures):
            alt = escape(each["layout"]["meta"]["alt"])
            self.parts.append(
                f'<div role="img" aria-label="{alt}" data-figure="{escape(to_json(each))}"></div>'
            )


def _fit_figure(fit: Fit) -> tuple[Figure, list[str]]:
    """The picture of the Posterior page, and what its reader must know."""
    grouping, target = Grouping.of(fit.encoding), fit.encoding.target
    slices, facets = grouping.slices[:12], grouping.facets()
    views = [(position, facet) for position in slices for facet in facets[:MOST_FACETS]]
    scenes = scenes_of(fit, views, anchor(fit.encoding), clouds_of(fit), slice_points=1500)
    # Among several colours, the outlines of new readings would hide the curves.
    panels = Look(0.95, readings=grouping.coloured is None).panels(fit, scenes)
    notes = ["Each chart holds the other inputs at typical values."] * grouping.holds_inputs
    if len(facets) > MOST_FACETS:
        notes.append(f"The chart shows the first {MOST_FACETS} of {len(facets):,} groups.")
    if len(facets) > 1:
        return multiples_figure(panels, scenes[0].path.scale, target, 480), notes
    return figure("The fit and its bands.", *panels, height=420 if len(panels) == 1 else 280), notes


def report(analysis: Analysis, answers: list[tuple[str | None, Answer]]) -> str:
    """Each answer comes with the input to draw it on."""
    fit, source, dataset, body = analysis.fit, analysis.source, analysis.fit.dataset, _Body()
    filters = [f"Filter on {name}: {each}." for name, each in analysis.recipe.filters.items()]
    body.section(
        "The data", [f"{source.name}: {analysis.row_counts}", *filters, *source.table.notes]
    )

    picture, notes = _fit_figure(fit)
    body.section("The model", [*describe(fit), *fit.notes, f"{fit.method}.", *notes])
    body.charts(picture)
    body.charts(parts_of(fit), relevance_figure(fit))
    body.table(parameter_table(fit))

    checks, scores = check(fit), held_out_scores(fit)
    findings = [f"{each.title}. {each.text}" for each in checks.findings]
    held_out = (
        f"{how_rows_are_left_out(fit)} The root mean square error is {plain(scores.rmse)}, "
        f"and the mean log density {scores.log_density:.3f}. "
        f"The 95% band holds {scores.coverage:.1%}."
    )
    body.section("Checks", [held_out, *(findings or ["No faults were found."])])
    body.charts(held_out_figure(fit, checks), forecast_figure(fit, checks))

    for number, (along, answer) in enumerate(answers, 1):
        body.section(f"Answer {number}", [answer.sentence])
        body.charts(answer_figure(fit, answer, along))
        if (table := answer_table(fit, answer)) is not None:
            body.table(table, digits=5)
    title = escape(f"{dataset.y} against {', '.join(dataset.x)}")
    return _PAGE.format(
        title=title, plotly=PLOTLY_JS.read_text("utf-8"), body="\n".join(body.parts)
    )
