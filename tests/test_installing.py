import asyncio
import json
import os
import subprocess
import sys

import pytest

from benchmarks.server import Server, free_port, wait_for_port
from benchmarks.visitor import visiting
from perceptron import run
from perceptron.core.formatting import percent
from perceptron.core.paths import APP_FOLDER


async def first_figures(port):
    async with visiting(Server(port, None)) as visitor:
        await visitor.open("compare")
        return visitor.figures, visitor.errors


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_trains_and_serves_outside_the_checkout(source, tmp_path, letters):
    pip, target = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "installed"
    alone = ["--no-deps", "--no-build-isolation", "--no-index"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", *alone, "-w", tmp_path, APP_FOLDER], check=True)
        [package] = tmp_path.glob("*.whl")
    elif (APP_FOLDER / ".git").exists():
        package = f"git+{APP_FOLDER.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    subprocess.run([*pip, "install", *alone, "--target", target, package], check=True)

    command, port = [target / "bin" / "perceptron"], free_port()
    env = {**os.environ, "PYTHONPATH": str(target), "STREAMLIT_SERVER_HEADLESS": "true"}
    outside = {"cwd": tmp_path, "env": env, "stdout": subprocess.PIPE}
    done = subprocess.run([*command, "train", "--json", "--out", "pack"], check=True, **outside)
    assert json.loads(done.stdout) == run(letters).to_dict()
    with subprocess.Popen([*command, "--port", str(port)], **outside) as server:
        try:
            wait_for_port(port)
            figures, errors = asyncio.run(first_figures(port))
        finally:
            server.kill()
    assert (percent(run(letters).test_accuracy) in figures.values(), errors) == (True, [])
