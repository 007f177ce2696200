"""What a wheel holds, and that it works where nothing can be written."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
# Root can write anywhere, until it gives up its capabilities.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
FIT = """
import os, explorer, pandas
from explorer.learn.compiled import is_compiled
assert explorer.__file__.startswith(os.getcwd())
assert not os.access(explorer.__path__[0], os.W_OK) and not os.access(os.environ["HOME"], os.W_OK)
assert not is_compiled()
frame = pandas.DataFrame({"size": [1.5, 2.5] * 5, "kind": ["a", "b"] * 5})
print(*explorer.fit(frame, "kind", pruning="none").predict(frame[:2]), is_compiled())
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (path,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("wheel")))
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_the_wheel_holds_the_files_that_are_never_imported(wheel):
    sheets = {path.relative_to(ROOT).as_posix() for path in (ROOT / "explorer").rglob("*.css")}
    assert sheets
    assert {"explorer/py.typed", "explorer/table/readstat_process.py", *sheets} <= set(wheel.namelist())


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_fit_with_a_read_only_install_and_home(wheel):
    with tempfile.TemporaryDirectory() as site:
        wheel.extractall(site)
        for path in [*Path(site).rglob("*"), Path(site)]:
            path.chmod(0o555)
        done = subprocess.run(
            [*(UNPRIVILEGED if os.geteuid() == 0 else []), sys.executable, "-c", FIT],
            cwd=site,
            env={"HOME": site, "NUMBA_OPT": "0"},  # unoptimised, the engine compiles sooner
            capture_output=True,
            text=True,
        )
    assert (done.stdout, done.stderr) == ("a b True\n", "")
