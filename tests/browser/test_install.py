"""The installed command runs anywhere, with its samples and settings."""

import os
import subprocess
import sys

import psutil
import pytest

from tests.browser.driver import ROOT, Visitor, running_app


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", *arguments, "-q", "--no-deps", "--no-build-isolation"], check=True
    )


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_elsewhere(browser, tmp_path, origin):
    if origin == "wheel":
        pip("wheel", ROOT, "--wheel-dir", tmp_path)
        (source,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy is not a git clone")
    site = tmp_path / "site"
    pip("install", source, "--target", site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"bin", "explorer"}

    (tmp_path / "own.csv").write_text("kind,size\n" + "a,1.5\nb,2.5\n" * 5)
    command, environment = [site / "bin" / "tree-explorer"], os.environ | {"PYTHONPATH": str(site)}
    with running_app("own.csv", "--target", "kind", command=command, cwd=tmp_path, env=environment) as server:
        visitor = Visitor(browser, server.url)
        assert {"size", "≤ 2", "> 2"} <= set(visitor.cards())
        visitor.choose("Table", "Penguins")
        assert "Gentoo" in " ".join(visitor.cards())
        tab = visitor.page.get_by_role("tab", name="Why this split")
        assert tab.evaluate("tab => getComputedStyle(tab).color") == "rgb(0, 114, 178)"
        listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"]
        visitor.context.close()
