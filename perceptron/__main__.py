"""The command line. Heavy imports wait until they are needed, so that --help is instant."""

import argparse
import atexit
import gc
import io
import json
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from perceptron import __version__
from perceptron.core.errors import InputError
from perceptron.core.options import Options, Whole
from perceptron.core.paths import APP_FOLDER, DEFAULT_PORT, LOCAL_SITE
from perceptron.core.recipe import Recipe
from perceptron.core.settings import PRESETS, Settings
from perceptron.core.table_options import TableOptions
from perceptron.terminal import showing

if TYPE_CHECKING:
    from perceptron.core.dataset import Dataset


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="perceptron", description="With no command, serves the dashboard on this computer."
    )
    parser.add_argument(
        "--port",
        type=int,
        help=f"the dashboard's port (default: the first free from {DEFAULT_PORT})",
    )
    parser.add_argument("--version", action="version", version=f"Perceptron Lab {__version__}")
    commands = parser.add_subparsers(dest="command")
    _add_train(commands.add_parser("train", help="run one experiment"))
    _add_check(commands.add_parser("check", help="check what students' programs printed"))
    return parser


def _add_train(train: argparse.ArgumentParser) -> None:
    train.add_argument(
        "data",
        nargs="?",
        default="letters",
        metavar="NAME_OR_FILE",
        help="letters (the default), fruit, and, or, xor, iris, digits; separable, blobs, "
        "quadrants, circles, moons, spirals; or the path of a table",
    )
    train.add_argument(
        "--test", metavar="FILE", help="score on this table, and train on all of the first"
    )
    train.add_argument("--json", action="store_true", help="print the whole result as JSON")
    train.add_argument("--out", type=Path, metavar="FOLDER", help="write the results pack there")
    _add_options(train)


def _add_check(check: argparse.ArgumentParser) -> None:
    check.add_argument(
        "printouts", nargs="+", type=Path, metavar="PRINTOUT", help="a text file, a folder or a zip"
    )
    check.add_argument(
        "--data",
        required=True,
        metavar="NAME_OR_FILE",
        help="what the programs trained on: letters, or a table such as the lab's Data.txt",
    )
    check.add_argument("--start", metavar="WEIGHTS", help="starting weights, if not printed")
    check.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    check.add_argument(
        "--out", type=Path, metavar="FOLDER", help="write class.csv and each feedback page there"
    )
    _add_options(check)


def _add_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--preset", help=f"{', '.join(PRESETS)} (default: the data's own)")
    groups: dict[str, type[Options]] = {
        "settings": Settings,
        "reading a table": TableOptions,
        "generated data": Recipe,
    }
    for title, options in groups.items():
        group = command.add_argument_group(title)
        for name, option in options.declared().items():
            flags = dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"])
            group.add_argument(
                *flags, metavar="X", help=f"{option.help} [{option.kind.rule}]".replace("%", "%%")
            )


def _attach_values(arguments: Sequence[str]) -> list[str]:
    """argparse takes the value of `--weights -1,0.5` for a flag, unless they are joined by =."""
    joined: list[str] = []
    for word in arguments:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _given(arguments: argparse.Namespace, options: type[Options]) -> dict[str, Any]:
    return {
        name: value
        for name in options.declared()
        if (value := getattr(arguments, name)) is not None
    }


def _experiment(
    arguments: argparse.Namespace, checking: bool = False
) -> tuple["Dataset", Settings]:
    # Python would hear Ctrl+C only after a compiled loop, and a closed pipe as a traceback.
    for stop in {"SIGINT", "SIGPIPE"} & set(dir(signal)):
        signal.signal(getattr(signal, stop), signal.SIG_DFL)

    gc.set_threshold(50_000)  # Importing makes many objects, and none of them is garbage.
    atexit.register(gc.freeze)  # Nor need Python look through them all as it ends.

    from perceptron.sharing import link
    from perceptron.sources.loading import load, with_test

    options = _given(arguments, TableOptions) | _given(arguments, Recipe)
    with showing("Reading") as progress:
        data = load(arguments.data, progress=progress, **options)
    if not checking and arguments.test:
        with showing("Reading the test table") as progress:
            data = with_test(data, arguments.test, progress)
    # No student's program scales and splits a file as the preset for tables does.
    usual = "lab" if checking and data.preset == "table" else data.preset
    preset = link.preset_for(data, arguments.preset or usual)
    return data, Settings(**{**preset.to_text(), **_given(arguments, Settings)})


def _train(arguments: argparse.Namespace) -> None:
    data, settings = _experiment(arguments)

    from perceptron.experiment.run import run
    from perceptron.report.words import summary
    from perceptron.sharing import link

    with showing("Training") as progress:
        result = run(data, settings, progress)
    if arguments.out:
        from perceptron.report.pack import pack, save

        with showing("Drawing the charts"):
            files = pack(result, link.address_of(LOCAL_SITE, data, result.settings))
        save(files, arguments.out)
        print(f"The results pack is in {arguments.out}.", file=sys.stderr)
    with showing("Scoring Naive Bayes"):
        text = json.dumps(result.to_dict()) if arguments.json else summary(result)
    print(text)


def _check(arguments: argparse.Namespace) -> None:
    data, settings = _experiment(arguments, checking=True)

    from perceptron.checking.batch import check_all, from_paths
    from perceptron.checking.exercise import Exercise
    from perceptron.report import check_words
    from perceptron.sharing import link

    hand_ins = from_paths(arguments.printouts)
    with showing("Checking") as progress:
        exercise = Exercise(data, settings, eta_given=arguments.eta is not None)
        marks = check_all(exercise, hand_ins, arguments.start, progress)
    first = marks.rows[0]
    alone = len(marks.rows) == 1 and first.name == str(arguments.printouts[0])
    if alone and first.verdict is None:
        raise InputError(first.problem)
    if arguments.out:
        from perceptron.report.check_documents import class_files, hand_in
        from perceptron.report.pack import save

        files = class_files(exercise, marks, LOCAL_SITE)
        if alone and first.verdict:
            files["my-run.html"] = hand_in(exercise, first.verdict, LOCAL_SITE)
        save(files, arguments.out)
        print(f"The table and the feedback are in {arguments.out}.", file=sys.stderr)
    if arguments.json:
        print(json.dumps([row.to_dict() for row in marks.rows]))
    elif alone and (verdict := first.verdict):
        print(
            check_words.as_text(
                verdict, link.address(LOCAL_SITE, verdict.link) if verdict.link else ""
            )
        )
    else:
        print(check_words.class_text(marks))


def _serve(port: int | None) -> None:
    if port is not None and not 0 < port < 2**16:
        raise InputError(f"port must be {Whole(1, 2**16 - 1).rule}, not {port}.")
    from streamlit.web.cli import main as streamlit

    flags = ["--server.address", "127.0.0.1", *(["--server.port", str(port)] if port else [])]
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe's encoding may lack a label's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        parsed = _parser().parse_args(_attach_values(sys.argv[1:]))
        if parsed.command == "train":
            _train(parsed)
        elif parsed.command == "check":
            _check(parsed)
        else:
            _serve(parsed.port)
    except InputError as error:
        print(f"perceptron: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
