"""What a screen should show, worked out from its address and the library alone."""

from urllib.parse import urlsplit

from tab import query_of

from perceptron import Settings, load, run
from perceptron.core.formatting import percent
from perceptron.sources.built_in import BUILT_IN

VIEWS = {"sweep": "Eta sweep", "bayes": "Against Naive Bayes", "row": "Type or paste"}


def assert_true(tab, own=()):
    """`own` are the tables that the visitor has uploaded. Returns the screen."""
    screen = tab.screen()
    query, page = query_of(screen["address"]), urlsplit(screen["address"]).path.strip("/")
    assert (query_of(screen["shared"]), urlsplit(screen["shared"]).path) == (query, f"/{page}")
    inputs, figures = screen["inputs"], screen["figures"]
    if query["data"] == "own":
        assert inputs["Data"] == "Your own table"
        [data] = [each for each in own if each.name == query["file"]]
    else:
        assert inputs["Data"] == BUILT_IN[query["data"]].title
        data = load(query["data"])
    settings = Settings(**{name: query[name] for name in Settings.declared()})
    result = run(data, settings)

    for name, option in Settings.declared().items():
        if option.label in inputs:
            assert option.read(inputs[option.label]) == getattr(settings, name), name
    assert float(inputs["Exact eta"]) == float(inputs.get("Your eta", settings.eta)) == settings.eta
    assert float(inputs["Seed"]) == settings.seed
    pair = [value for label, value in inputs.items() if label.endswith(("(+1)", "(−1)"))]
    many = [value for label, value in inputs.items() if label.startswith("More than two")]
    assert pair == ([] if any(many) else list(result.classes))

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
    elif page == "data":
        assert figures["Rows"] == f"{len(data.y):,}"
    return screen
