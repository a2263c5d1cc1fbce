"""A student's feedback and hand-in, each one HTML file that needs no network."""

import base64
import re
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, Template

from perceptron.checking.batch import Marks
from perceptron.checking.exercise import Exercise
from perceptron.checking.judging import first_update
from perceptron.checking.slips import SLIPS
from perceptron.checking.verdict import UNREADABLE, Verdict
from perceptron.core.errors import listed
from perceptron.core.formatting import counted
from perceptron.report import check_words, tables, worked
from perceptron.report.exporter import EXPORTER
from perceptron.report.spreadsheet import to_csv
from perceptron.sharing import link


@cache
def _template() -> Template:
    loader = PackageLoader("perceptron.report")
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True)
    return templates.get_template("check.html.j2")


def hand_in(exercise: Exercise, verdict: Verdict, site: str) -> bytes:
    """The feedback, with charts of the student's own run."""
    # This takes a second to import, which a class's feedback does not need.
    from perceptron.charts.checked_run import charts_of_run

    charts = charts_of_run(exercise, verdict.run) if verdict.run else []
    drawn = EXPORTER.draw(chart.standalone() for chart in charts) or ()
    images = [
        (chart.title, base64.b64encode(svg).decode())
        for chart, (svg, _) in zip(charts, drawn, strict=False)
    ]
    return feedback(exercise, "My run", verdict, site, images)


def feedback(
    exercise: Exercise,
    title: str,
    verdict: Verdict,
    site: str,
    images: Sequence[tuple[str, str]] = (),
) -> bytes:
    problem = exercise.problem
    eta = f", eta {exercise.settings.eta:g}" if exercise.eta_given else ""
    step = verdict.step or (verdict.run and first_update(exercise, verdict.run))
    page = _template().render(
        title=title,
        verdict=verdict,
        exercise=f"Checked against {problem.data.name}: classes {listed(problem.classes)}, "
        f"{counted(len(exercise.train), 'training row')}{eta}.",
        suspicions=check_words.suspicions(verdict),
        slips=[SLIPS[name] for name in verdict.slips],
        images=images,
        step=step,
        working=step and worked.step_sentences(step),
        table=step and tables.as_html(worked.step_table(step, problem.data.inputs)),
        link=link.address(site, verdict.link) if verdict.link else "",
        caveat=check_words.CANNOT_PROVE,
    )
    return page.encode(errors="replace")


def class_files(exercise: Exercise, marks: Marks, site: str) -> dict[str, bytes]:
    """The table, and a page for each student. No page names another student."""
    files = {"class.csv": to_csv(check_words.class_table(marks))}
    for place, row in enumerate(marks.rows, 1):
        # A name from a zip may be any path, so only its letters and digits are kept.
        name = re.sub(r"\W+", "-", row.name.removesuffix(".txt")).strip("-")[-60:]
        verdict = row.verdict or Verdict(UNREADABLE, row.problem)
        files[f"{place:03}-{name}.html"] = feedback(exercise, row.name, verdict, site)
    return files
