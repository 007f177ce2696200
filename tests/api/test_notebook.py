import pickle
import socket
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import nbformat
import numpy as np
import pandas as pd
import psutil
import pytest
from nbclient import NotebookClient

import explorer
from explorer.ui.samples import SAMPLES

ROOT = SAMPLES["Iris"].path.parents[1]


@pytest.fixture(scope="module")
def iris():
    return explorer.read_table(SAMPLES["Iris"].path)


def test_a_table_shows_its_columns_and_notices_as_text():
    table = explorer.read_table(b"<i>x</i>,<i>x</i>,y\n1,2,a\n,3,b\n4,5,a\n", name="<b>&.csv")
    page = ElementTree.fromstring(table._repr_html_())
    assert page.findtext("p") == "<b>&.csv: 3 rows, 3 columns"
    assert [cell.text for cell in page.find("table/tbody/tr")] == ["<i>x</i>", "numeric", "2", "1"]
    assert [item.text for item in page.iter("li")] == [notice.text for notice in table.notices] != []


def test_the_scores_figure_has_the_textbooks_gains():
    weather = explorer.fit(explorer.read_table(ROOT / "data/weather.csv"), "play", algorithm="id3")
    assert weather.scores_figure().data[0].x == pytest.approx([0.247, 0.152, 0.048, 0.029], abs=5e-4)
    assert "Click" not in weather.scores_figure().to_json()


def test_the_size_figure_has_each_sizes_training_error(iris, tmp_path):
    model = explorer.fit(iris, "species")
    model.save(tmp_path / "tree.json")
    for same in (model, explorer.load(tmp_path / "tree.json", iris), model.make_leaf(0).undo()):
        training, checked, in_use = same.size_figure().data
        assert training.x[:3] == (1, 2, 3)
        assert training.y[:3] == pytest.approx([100 / 150, 50 / 150, 6 / 150])
        assert (checked.name, in_use.x[0]) == ("cross-validated", model.n_leaves)


def test_a_pickle_holds_no_rows_and_still_draws(iris):
    model = explorer.fit(iris, "species")
    copy = pickle.loads(pickle.dumps(model))
    assert copy.study is None
    assert copy.tree_figure().data
    assert copy._repr_svg_().count("<rect") == model._repr_svg_().count("<rect")
    with pytest.raises(explorer.InputError, match="holds no rows"):
        copy.size_figure()


def test_show_refuses_bad_input_before_it_starts(iris):
    for arguments, message in [
        ((iris, "kind"), "no column named"),
        ((explorer.fit(iris, "species"), "species"), "has its target"),
        ((np.ones((3, 3)),), "ndarray"),
        ((pd.DataFrame(),), "empty"),
    ]:
        with pytest.raises(explorer.InputError, match=message):
            explorer.show(*arguments, browser=False)


@pytest.mark.slow
def test_only_what_is_used_is_imported():
    code = (
        "import sys, explorer; print('pandas' in sys.modules); from explorer import fit, show, from_sklearn;"
        "print({'streamlit', 'sklearn', 'plotly', 'networkx', 'PIL', 'clevercsv'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\nset()\n"


@pytest.mark.slow
def test_a_notebook_runs():
    sources = [
        "import explorer; table = explorer.read_table('data/iris.csv'); table",
        "model = explorer.fit(table, 'species'); model",
        "model.tree_figure()",
        "explorer.show(model, browser=False)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": ROOT}}).execute()
    table, model, figure, app = (cell.outputs[-1] for cell in notebook.cells)
    assert "150 rows" in table.data["text/html"]
    assert "setosa" in "".join(ElementTree.fromstring(model.data["image/svg+xml"]).itertext())
    assert "application/vnd.plotly.v1+json" in figure.data
    assert 'href="http://127.0.0.1:' in app.data["text/html"]


@pytest.mark.slow
def test_the_app_listens_on_loopback_and_ends_with_a_killed_parent():
    code = (
        "import explorer; explorer.show(explorer.read_table('data/iris.csv'), browser=False);"
        "print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes) as parent:
        parent.stdout.readline()
        (server,) = psutil.Process(parent.pid).children()
        (address,) = [c.laddr for c in server.net_connections() if c.status == "LISTEN"]
        assert address.ip == "127.0.0.1"
        with socket.create_connection(address, timeout=60) as connection, suppress(ConnectionResetError):
            parent.kill()
            assert connection.recv(1) == b""
