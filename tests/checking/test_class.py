import csv
import io
import json
import subprocess
import sys
import zipfile

import pytest
import students

from perceptron import InputError
from perceptron.checking import batch
from perceptron.checking.exercise import Exercise
from perceptron.report.check_documents import hand_in

LAB = students.course("lab")
JOB = students.Job(form=1, opens=1, start=(0.3, -0.2, 0.6), order=tuple(range(13)))


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    jobs = [JOB, JOB._replace(form=3), JOB._replace(slip=1), JOB._replace(step=2)]
    return students.printouts("python", LAB, jobs, tmp_path_factory.mktemp("programs"))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def command(*words):
    words = [sys.executable, "-m", "perceptron", "check", *words, "--data", "fruit"]
    return subprocess.run(words, capture_output=True, text=True)


def test_a_folder_with_a_zip_gives_a_table_and_a_page_each(texts, tmp_path):
    (folder := tmp_path / "class").mkdir()
    (folder / "a.txt").write_text(texts[0])
    (folder / "b.txt").write_text(texts[1], "utf-16")
    (folder / "broken.zip").write_text("no zip")
    inside = {"../../<b>c.txt": texts[2], "=d.txt": texts[3], "e.txt": "", "__MACOSX/._e": "1"}
    (folder / "more.zip").write_bytes(zipped(inside))
    done = command(folder, "--out", out := tmp_path / "deep" / "out")
    assert done.stdout.endswith("6 files: 3 right, 1 wrong, 2 unreadable.\n")
    a, b, broken, c, d, e = csv.DictReader((out / "class.csv").read_text("utf-8-sig").splitlines())
    assert (a["identical to"], b["identical to"], d["identical to"]) == ("b.txt", "a.txt", "")
    assert (c["slips"], c["first wrong step"][:8]) == ("stale-errors", "epoch 1,")
    assert (d["file"], d["conventions"]) == ("'=d.txt", "textbook-step")
    assert ("damaged" in broken["reason"], "no numbers" in e["reason"]) == (True, True)
    pages = sorted(tmp_path.rglob("*.html"))
    assert [page.parent for page in pages] == [out] * 6
    assert "&lt;b&gt;c.txt" in pages[3].read_text("utf-8")


def test_one_printout_gets_its_working_and_its_fix(texts, tmp_path):
    (path := tmp_path / "mine.txt").write_text(texts[2])
    assert all(part in command(path).stdout for part in ("wrong: ", "sum = ", "MATLAB: "))
    assert json.loads(command(path, "--json").stdout)[0]["slips"] == ["stale-errors"]
    missing = command(tmp_path / "missing.txt")
    assert (missing.returncode, "Cannot read" in missing.stderr) == (2, True)


@pytest.mark.parametrize(
    ("files", "cause"),
    [({f"{i}.txt": 1 for i in range(501)}, "500 files"), ({"a.txt": 51 * 2**20}, "50 MB")],
)
def test_limits(files, cause):
    content = zipped({name: "1" * size for name, size in files.items()})
    with pytest.raises(InputError, match=cause):
        batch.unpacked([batch.HandIn("class.zip", content)])


def test_a_hand_in_has_the_curve_the_boundary_an_update_and_the_verdict(texts):
    page = hand_in(Exercise(LAB.data, LAB.settings), LAB.check(JOB, texts[0]), "/").decode()
    parts = (
        "Verdict: right",
        "Your training accuracy",
        "Your boundary",
        "epoch 1, row 10",
        "sum =",
    )
    assert [part for part in parts if part not in page] == []
