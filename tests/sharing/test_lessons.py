import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from perceptron import InputError, run
from perceptron.analysis.separability import find_separator
from perceptron.analysis.studies import repeat
from perceptron.core.formatting import percent
from perceptron.core.progress import Progress
from perceptron.sharing import lessons
from perceptron.sharing.link import open_link

LESSONS = [lessons.read_lesson(name) for name in lessons.lesson_files()]
PARTS = {
    f"{each.name} {place + 1}": (each, place)
    for each in LESSONS
    for place in range(len(each.parts))
}


def result_of(query):
    opened = open_link(query)
    assert not opened.problems
    return run(opened.data, opened.settings)


def facts(query):
    """What a claim can speak of."""
    result = result_of(query)
    names = ("train_accuracy", "test_accuracy", "updates", "weights", "history", "pair_figures")
    found = {name: getattr(result, name) for name in names} | {
        "percent": percent,
        "answers": {result.classes[each] for each in result.score.predicted},
        "bayes_accuracy": result.bayes_score.accuracy,
        "bayes_answer": lambda row: result.classes[result.bayes_answer(np.array([row]))[0]],
        "mean_error": lambda: repeat(result.data, result.settings, 100, Progress()).errors.mean(),
        "pinned": "pinned" in query and result_of(dict(parse_qsl(query["pinned"]))),
    }
    if history := result.history:
        wrong = result.train_score.rows - history.train_correct[0]
        found |= {"epochs": history.last_epoch, "loss": history.loss, "start_wrong": wrong}
    if result.weights is not None:
        found["separable"] = separator = find_separator(result.problem)
        start = result.problem.starting_weights()
        found["bound"] = separator and separator.mistake_bound(start, 2 * result.settings.eta)
    return found


@pytest.mark.parametrize("name", PARTS)
def test_each_claim_holds_for_the_run_that_it_opens(name):
    lesson, place = PARTS[name]
    part = lesson.parts[place]
    for claims, done in ((part.before, False), (part.after, True)):
        known = facts(lesson.query(place, done))
        assert [claim for claim in claims if not eval(claim, known)] == []
    if part.before:  # A lecturer's own lesson need not make any.
        claimed = " ".join(part.before + part.after)
        assert [each for each in re.findall(r"\d+\.\d%", part.why) if each not in claimed] == []


def test_a_lecturer_adds_a_lesson_by_copying_a_file(tmp_path, monkeypatch):
    text = lessons.lesson_files()["xor"].read_text("utf-8")
    monkeypatch.setattr(lessons, "FOLDER", tmp_path)
    (tmp_path / "12-mine.toml").write_text(text.replace('"data=xor', '"v=2&data=or'), "utf-8-sig")
    assert lessons.read_lesson("mine").query(0)["data"] == "or"
    assert "v" not in lessons.read_lesson("mine").query(0)
    for slip, cause in (("predict =", "guess ="), ('page = "steps"', 'page = "stairs"')):
        (tmp_path / "12-mine.toml").write_text(text.replace(slip, cause), "utf-8")
        with pytest.raises(InputError, match=r"12-mine\.toml.*(guess|stairs)"):
            lessons.read_lesson("mine")
    with pytest.raises(InputError, match="no lesson"):
        lessons.read_lesson("../README")
