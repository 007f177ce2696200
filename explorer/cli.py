"""The `tree-explorer` command."""

import argparse
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from explorer.api.fitting import load
from explorer.base.errors import InputError
from explorer.base.files import write_whole
from explorer.base.folders import APP_FOLDER
from explorer.export.rules import one_line
from explorer.export.scored_file import score_file

_INTERRUPTED = 130  # as a shell reports Ctrl+C


def version() -> str:
    try:
        return metadata.version("tree-explorer")
    except metadata.PackageNotFoundError:  # a clone that was not installed
        project = tomllib.loads((APP_FOLDER / "pyproject.toml").read_text(encoding="utf-8"))
        return project["project"]["version"]


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "tree-explorer",
        description="Explore decision trees in the browser, or score a file with a saved tree.",
    )
    parser.add_argument(
        "file", nargs="?", type=Path, help="a table to open in place of the sample, or to score"
    )
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict")
    parser.add_argument("--port", type=int, metavar="N", help="by default 8501, or the next that is free")
    parser.add_argument(
        "--host", metavar="ADDRESS", help="listen on this address, not on this computer alone"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version()}")
    scoring = parser.add_argument_group("scoring a file, without the browser")
    scoring.add_argument("--predict", type=Path, metavar="TREE.json", help="a saved tree")
    scoring.add_argument("--output", type=Path, metavar="SCORED.csv", help="the file to write: CSV, or xlsx")
    options = parser.parse_args(arguments)
    if problem := _problem(options):
        parser.error(problem)
    return options


def _problem(options: argparse.Namespace) -> str | None:
    inputs = [path for path in (options.file, options.predict) if path]
    for path in inputs:
        if not path.is_file():
            return f"there is no file {path}"
    if not (options.predict or options.output):
        return None
    if not (options.file and options.predict and options.output):
        return "to score a file, give all of FILE --predict TREE.json --output SCORED.csv"
    if options.target or options.port is not None or options.host:
        return "--target, --port and --host are for the app, not for --predict"
    if options.output.exists() and not options.output.is_file():
        return f"{options.output} is not a file that can be replaced; choose another --output"
    if options.output.exists() and any(map(options.output.samefile, inputs)):
        return f"writing {options.output} would replace an input; choose another --output"
    if not options.output.resolve().parent.is_dir():
        return f"there is no folder {options.output.parent}"
    return None


def predict(file: Path, tree: Path, output: Path) -> None:
    """Write the Predict page's file. Progress and notices go to standard error."""
    _say(f"Opening {tree}")
    model = load(tree).fitted
    _say(f"Scoring {file}")
    scored = score_file(model, file)
    for notice in (*scored.unseen, *scored.notices):
        _say(f"Notice: {notice}")
    _say(f"Writing {output}")
    write_whole(output, scored.to_xlsx() if output.suffix.lower() == ".xlsx" else scored.to_csv())
    _say(scored.summary(file.name))


def _say(text: str) -> None:
    print(one_line(text), file=sys.stderr, flush=True)


def streamlit_arguments(arguments: list[str]) -> list[str]:
    options = parse(arguments)
    flags = ["run", str(APP_FOLDER / "app.py")]
    if options.port is not None:
        flags.append(f"--server.port={options.port}")
    if options.no_browser:
        flags.append("--server.headless=true")
    if options.host:
        # Visitors reach a shared server by names that we cannot know.
        flags += [f"--server.address={options.host}", "--server.allowedHosts=*"]
    return [*flags, "--", *arguments]


def main() -> None:
    options = parse(sys.argv[1:])
    if not options.predict:
        from streamlit.web.cli import main as streamlit  # slow to import, and scoring needs none of it

        streamlit(streamlit_arguments(sys.argv[1:]), prog_name="streamlit")
        return
    try:
        predict(options.file, options.predict, options.output)
    except InputError as error:
        sys.exit(one_line(f"tree-explorer: error: {error}"))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
