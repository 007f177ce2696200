"""The `tree-explorer` command."""

import argparse
import sys
from pathlib import Path

from explorer.base.folders import APP_FOLDER


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("tree-explorer", description="Explore decision trees in the browser.")
    parser.add_argument("file", nargs="?", type=Path, help="a table to open in place of the sample")
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict")
    parser.add_argument("--port", type=int, metavar="N", help="by default 8501, or the next that is free")
    parser.add_argument(
        "--host", metavar="ADDRESS", help="listen on this address, not on this computer alone"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    options = parser.parse_args(arguments)
    if options.file and not options.file.is_file():
        parser.error(f"there is no file {options.file}")
    return options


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
    flags = streamlit_arguments(sys.argv[1:])
    from streamlit.web.cli import main as streamlit  # after parsing, so that --help answers at once

    streamlit(flags, prog_name="streamlit")
