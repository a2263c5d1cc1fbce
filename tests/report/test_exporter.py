import shutil
import subprocess
import time

import psutil
import pytest

from perceptron.core.paths import APP_FOLDER
from perceptron.report import exporter


def label(text):
    mark = {"type": "text", "text": text}
    return {"data": {"values": [{}]}, "mark": mark, "width": 60, "height": 20}


@pytest.fixture
def own():
    own = exporter.Exporter()
    yield own
    own.close()


def test_it_outlasts_a_bad_chart_and_a_kill_and_ends_when_idle(own, monkeypatch):
    others = set(psutil.Process().children())
    with pytest.raises(ValueError, match="conversion failed"):
        own.draw([{"mark": "no such mark"}])
    [(svg, png)] = own.draw([label("apple")])
    assert (b">apple<" in svg, png[1:4]) == (True, b"PNG")
    [first] = set(psutil.Process().children()) - others
    first.kill()
    first.wait()
    monkeypatch.setattr(exporter, "_IDLE_SECONDS", 0.01)
    assert own.draw([label("apple")])[0][1] == png
    for _ in range(3000):
        if not (left := set(psutil.Process().children()) - others):
            break
        time.sleep(0.01)
    assert not left


def test_the_listed_fonts_draw_other_scripts(own):
    packages = ["dpkg", "-s", *(APP_FOLDER / "packages.txt").read_text().split()]
    if not shutil.which("dpkg") or subprocess.run(packages, capture_output=True).returncode:
        pytest.skip("the fonts in packages.txt are not installed")
    # Letters that no font has would all be drawn as the same box.
    letters = "яжλξ苹果りん사과تفשלकखกข"
    assert len({png for _, png in own.draw(map(label, letters))}) == len(letters)
