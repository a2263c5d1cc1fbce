"""What a screen should show, worked out from its address and the library alone."""

from urllib.parse import urlsplit

from tab import query_of

from perceptron import Settings, load, run
from perceptron.core.formatting import percent
from perceptron.sources.built_in import BUILT_IN
from perceptron.sources.generated import SHAPES

NUMBERS = {"Learning rate (eta)": "eta", "Exact eta": "eta", "Your eta": "eta", "Seed": "seed"}
VIEWS = {"sweep": "Eta sweep", "bayes": "Against Naive Bayes", "row": "Type or paste"}


def assert_true(tab, own=()):
    """`own` are the tables that the visitor has uploaded. Returns the screen."""
    screen = tab.screen()
    query, page = query_of(screen["address"]), urlsplit(screen["address"]).path.strip("/")
    inputs, source = screen["inputs"], query.get("data", "letters")
    if source == "own":
        [data], title = [each for each in own if each.name == query["file"]], "Your own table"
    else:
        data, title = load(source), (BUILT_IN | SHAPES)[source].title
    if page != "check" or inputs["Which exercise?"] == "Other data":
        assert inputs["Data"] == title
    given = {name: query[name] for name in Settings.declared() if name in query}
    settings = Settings.preset(query.get("preset", data.preset), **given)
    result = run(data, settings)

    assert inputs.get("Learner", settings.method.title) == settings.method.title
    for label, name in NUMBERS.items():
        assert float(inputs.get(label, getattr(settings, name))) == getattr(settings, name), label
    if page not in ("check", "data"):
        assert {"Learning rate (eta)", "Exact eta", "Seed", "Learner"} <= set(inputs)
        pair = [value for label, value in inputs.items() if label.endswith(("(+1)", "(−1)"))]
        many = [value for label, value in inputs.items() if label.startswith("More than two")]
        assert pair == ([] if any(many) else list(result.classes))
    _assert_figures(screen, page, query, result)
    return screen


def _assert_figures(screen, page, query, result):
    inputs, figures, data = screen["inputs"], screen["figures"], result.data
    on, accuracy = result.problem.scored_on, percent(result.score.accuracy)
    if page == "":
        assert figures[f"{on.capitalize()} accuracy"] == accuracy
    elif page == "bayes":
        assert figures["Perceptron"] == accuracy
        assert figures[f"Naive Bayes, {on} accuracy"] == percent(result.bayes_score.accuracy)
    elif page == "compare":
        view = query.get("compare_view", "bayes")
        assert VIEWS[view] in screen["chosen"]
        assert view != "bayes" or next(iter(figures.values())) == accuracy
    elif page == "classify":
        row = [
            float(value)
            for name in data.features
            for label, value in inputs.items()
            if label.partition(":")[0] == name
        ]
        if "values" in query:
            assert row == [float(value) for value in query["values"].split(",")]
        else:
            assert row == data.x[result.problem.scored.rows[0]].tolist()
        assert [figures["Perceptron"]] == result.predict([row])
    elif page == "steps" and "Mistakes made" in figures:
        assert figures["Mistakes made"] == f"{result.updates:,}"
    elif page == "data":
        assert figures["Rows"] == f"{len(data.y):,}"
