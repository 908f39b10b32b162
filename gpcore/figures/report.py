"""A report for a colleague: the findings, the answers that were kept, checks and methods."""

from collections.abc import Sequence
from pathlib import Path

from gpcore.analysis.answers.kept import KeptQuestion, kept_in
from gpcore.analysis.answers.methods import methods
from gpcore.analysis.answers.questions import Answer
from gpcore.analysis.checks.results import Results
from gpcore.analysis.checks.summary import Checks
from gpcore.analysis.checks.verdict import held_out_sentences
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import anchor
from gpcore.analysis.storage.saving import Analysis
from gpcore.analysis.views.groups import Grouping
from gpcore.analysis.wording import capitalised, listed
from gpcore.errors import InputError
from gpcore.figures.answers import answer_figure
from gpcore.figures.answers.printed import heading_of, printed_table
from gpcore.figures.base import Figure, figure
from gpcore.figures.checks import held_out_figure, how_rows_are_left_out
from gpcore.figures.groups import multiples_figure
from gpcore.figures.maps import map_figure_of
from gpcore.figures.page import Page
from gpcore.figures.scenes import MOST_FACETS, Look, clouds_of, scenes_of
from gpcore.tables.table import counted

TITLE, NOTES = "report title", "report notes"  # settings of the view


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


def report(
    fit: Fit,
    path: str | Path,
    title: str | None = None,
    notes: str = "",
    answers: Sequence[Answer | KeptQuestion] = (),
) -> None:
    """Write one HTML page that opens without a network.

    Args:
        fit: the fit to report on.
        path: the file to write.
        title: by default, what is fitted against what.
        notes: plain text, which follows the title.
        answers: what `gpcore.questions` gave for this fit, or questions to put to it, in order.
    """
    if isinstance(answers, Answer | KeptQuestion):
        answers = [answers]
    if not all(isinstance(each, Answer | KeptQuestion) for each in answers):
        raise InputError("answers must be a list of what gp.questions gives, or of KeptQuestions.")
    left_out = [f"{len(rows):,} left out: {why}." for why, rows in fit.dataset.left_out.items()]
    rows = " ".join([f"{counted(len(fit.dataset), 'row')}.", *left_out])
    page = _page(
        Results(fit, answers), str(title or default_title(fit)), str(notes or ""), rows, []
    )
    Path(path).write_text(page.html(), encoding="utf-8")


def report_of(analysis: Analysis) -> str:
    """With the title, the notes and the questions that its view keeps."""
    return report_page(analysis, results_of(analysis)).html()


def results_of(analysis: Analysis) -> Results:
    return Results(analysis.fit, kept_in(analysis.view, analysis.fit.dataset.y))


def report_page(analysis: Analysis, results: Results) -> Page:
    fit, source, view = analysis.fit, analysis.source, analysis.view
    filters = [f"Filter on {name}: {each}." for name, each in analysis.recipe.filters.items()]
    return _page(
        results,
        str(view.get(TITLE) or "").strip() or default_title(fit),
        str(view.get(NOTES) or ""),
        f"{source.name}: {analysis.row_counts}",
        [*filters, *source.table.notes],
    )


def default_title(fit: Fit) -> str:
    encoding, dataset = fit.encoding, fit.dataset
    if encoding.coordinates and len(dataset.x) == 2:
        return f"A map of {dataset.y}"
    along, by = ([dataset.x[i] for i in each] for each in (encoding.numeric, encoding.groups))
    clauses = [f"against {listed(along, 4)}"] * bool(along) + [f"by {listed(by, 4)}"] * bool(by)
    return f"{dataset.y} {', '.join(clauses)}"


def _page(results: Results, title: str, notes: str, rows: str, data_notes: list[str]) -> Page:
    page, fit, checks = Page(title), results.fit, results.checks
    page.paragraph(rows, "small")
    page.paragraph(notes, "notes")

    page.section("Findings")
    page.points(results.headlines)
    if checks.findings:
        count = counted(len(checks.findings), "concern")
        page.paragraph(f"Read these with care: the checks below raise {count}.")
    page.chart(*main_figure(fit))
    for given, answer in zip(results.asked, results.answers, strict=True):
        _add_answer(page, fit, given, answer)
    _add_checks(page, fit, checks)

    page.section("Methods")
    page.paragraph(methods(fit))
    page.paragraph(" ".join(data_notes), "small")
    return page


def main_figure(fit: Fit) -> tuple[Figure, str]:
    """With its caption."""
    name = capitalised(fit.encoding.quantity.name)
    if fit.encoding.coordinates:
        held = " The other inputs are held at typical values." * (len(fit.dataset.x) > 2)
        caption = f"{name} as fitted, with the readings on the same colours. "
        return map_figure_of(fit), f"{caption}It is blank where the data say little.{held}"
    picture, notes = _fit_figure(fit)
    return picture, " ".join([f"{name} as fitted, with its 95% interval.", *notes])


def _add_answer(page: Page, fit: Fit, given: object, answer: Answer | InputError) -> None:
    if isinstance(answer, InputError):
        page.section("A question that this fit cannot answer")
        page.paragraph(str(answer))
        return
    along = given.drawn_along if isinstance(given, KeptQuestion) else None
    page.section(heading_of(answer))
    page.paragraph(answer.sentence)
    if (table := printed_table(fit, answer)) is not None:
        page.table(table)
    page.chart(answer_figure(fit, answer, along if along in fit.dataset.x else None))


def _add_checks(page: Page, fit: Fit, checks: Checks) -> None:
    page.section("Checks")
    found = [f"{each.title}. {each.text}" for each in checks.findings]
    page.points(
        [*(found or ["The checks found no fault."]), *fit.notes, *held_out_sentences(fit, checks)]
    )
    page.chart(held_out_figure(fit, checks), how_rows_are_left_out(fit))
