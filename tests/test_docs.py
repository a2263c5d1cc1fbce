import re
import shlex
import subprocess
import sys

import pytest

from perceptron import Settings, load
from perceptron.core.paths import APP_FOLDER
from perceptron.core.settings import PRESETS
from perceptron.sharing.link import open_link
from scripts.draw_fruit import FRUIT, draw

PAGES = {
    path: path.read_text("utf-8")
    for path in [APP_FOLDER / "README.md", *sorted(APP_FOLDER.glob("docs/*.md"))]
}
EVERYTHING = "\n".join(PAGES.values())


def blocks(language, text):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    """The files that the examples suppose a user to have."""
    rows = [
        f"{i / 20},{0.6 + 0.2 * (i % 2)},hill,may,{['pear', 'apple'][i % 2]}" for i in range(20)
    ]
    (tmp_path / "fruit.csv").write_text("\n".join(["hue,roundness,farm,picked,kind", *rows]))
    (tmp_path / "Data.txt").write_text("0.2,0.82,1\n0.4,0.85,1\n0.15,0.7,-1\n0.1,0.6,-1\n")
    (tmp_path / "apple.png").write_bytes(draw(*FRUIT[0]))
    digits = load("digits").to_frame().iloc[:, ::-1]
    for name, rows in (("mnist_train.csv", digits[:400]), ("mnist_test.csv", digits[400:500])):
        rows.to_csv(tmp_path / name, index=False, header=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(APP_FOLDER))


@pytest.mark.parametrize(
    "command", re.findall(r"^perceptron train.*", "".join(blocks("sh", EVERYTHING)), re.MULTILINE)
)
def test_the_example_commands_run(command, users_folder):
    done = subprocess.run(
        [sys.executable, "-m", *shlex.split(command, comments=True)], capture_output=True
    )
    assert (done.returncode, b"accuracy" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize(
    "path", [path for path in PAGES if blocks("python", PAGES[path])], ids=lambda path: path.name
)
def test_the_example_programs_run(path, users_folder):
    names = {}
    exec("\n".join(blocks("python", PAGES[path])), names)
    assert {"load", "read_drawing"} & set(names)


def test_the_example_links_open():
    queries = re.findall(r"`/\w*\?([^`]+)`", EVERYTHING)
    assert queries
    for query in queries:
        assert not open_link(dict(pair.split("=") for pair in query.split("&"))).problems


def test_every_setting_and_preset_is_documented():
    manual = PAGES[APP_FOLDER / "docs" / "settings.md"]
    assert [
        name for name in (*Settings.declared(), *PRESETS) if f"| `{name}` |" not in manual
    ] == []


def test_links_between_pages_lead_somewhere():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
            assert (path.parent / target).exists(), f"{path.name}: {target}"
