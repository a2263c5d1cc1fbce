"""Check my work, as a student and then a teacher use it."""

import io
import zipfile

import oracles
from playwright.sync_api import expect

from perceptron import load

FRUIT = oracles.rows_of(load("fruit"))
ROWS = [([round(hue + 0.01, 5), roundness], target) for (hue, roundness), target in FRUIT]
DATA_TXT = "\n".join(f"{x[0]},{x[1]},{target:.0f}" for x, target in ROWS).encode()


def printout(eta):
    steps = oracles.steps([0.3, -0.2, 0.6], ROWS, eta, 500, -1)
    lines = [f"w = {w}" for _, error, w in steps if error]
    return "\n".join(["Start: 0.3 -0.2 0.6", *lines])


def test_a_student_checks_the_lab(server, open_tab):
    tab = open_tab(f"{server.url}check")
    tab.press("Show me an example")
    expect(tab.main).to_contain_text("Errors are computed once an epoch")
    tab.enter("What your program printed", printout(0.05))
    tab.choose("Which exercise?", "The lab: perceptron")
    expect(tab.main).to_contain_text("Give the lab's Data.txt")
    tab.upload("Data.txt", DATA_TXT)
    expect(tab.main).to_contain_text("Your run is right.")
    expect(tab.main).to_contain_text("Your step is eta·t·x")

    tab.choose("Which exercise?", "The lab: Naive Bayes")
    expect(tab.main).to_contain_text("No means, variances or posteriors")
    tab.choose("Which exercise?", "The lab: perceptron")

    tab.enter("Your starting weights", "1 2 3 4")
    expect(tab.main).to_contain_text("give 3 numbers")
    tab.enter("Your starting weights", "")
    tab.enter("Lines to leave out", "x")
    expect(tab.main).to_contain_text("List lines to leave out")
    tab.enter("Lines to leave out", "6-9999")
    for move in (tab.reload, lambda: (tab.menu("Lessons"), tab.back())):
        move()
        expect(tab.main).to_contain_text("has not finished, but is right so far. Checked: 4 sets")
    assert b"Your boundary" in tab.download("Download a report of my run")
    train = open_tab(tab.page.get_by_role("link", name="Open my run").get_attribute("href"))
    assert (train.query["step"], train.query["max_updates"]) == ("target", "4")
    assert train.figure("Training accuracy").is_visible()


def test_a_teacher_checks_a_class(server, open_tab):
    tab = open_tab(f"{server.url}check?data=fruit")
    tab.upload("Data.txt", DATA_TXT)
    tab.click("A whole class")
    texts = {"a.txt": printout(0.1), "b.txt": printout(1), "c.txt": "forgot"}
    tab.page.locator("input[type=file]").set_input_files(
        [{"name": k, "mimeType": "text/plain", "buffer": v.encode()} for k, v in texts.items()]
    )
    expect(tab.main).to_contain_text("c.txt")
    tab.page.wait_for_timeout(500)
    tab.press("Check them")
    expect(tab.main).to_contain_text("3 files: 2 right, 1 unreadable.")
    tab.enter("Your eta", "0.1")
    tab.reload()
    expect(tab.main).to_contain_text("3 files: 1 right, 1 wrong, 1 unreadable.")
    assert b"eta-forgotten" in tab.download("The table as CSV")
    pages = zipfile.ZipFile(io.BytesIO(tab.download("A page of feedback")))
    assert pages.namelist() == ["class.csv", "001-a.html", "002-b.html", "003-c.html"]
