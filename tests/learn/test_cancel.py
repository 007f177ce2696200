"""A cancelled fit stops, and leaves nothing half done behind."""

import subprocess
import sys
from pathlib import Path

import pytest

import explorer
from explorer.base.threads import Cancelled, Job
from explorer.data.encode import encode
from explorer.learn import grower
from explorer.learn.trainer import Trainer
from tests.learn.tables import assert_same_tree, random_table


def test_a_job_cancelled_beforehand_grows_nothing():
    job = Job()
    job.cancel()
    with pytest.raises(Cancelled):
        job.run(lambda: explorer.fit(random_table(0), "y"))


@pytest.mark.parametrize(("n_rows", "calls_before"), [(300, 0), (300, 4), (18_000, 1)])
def test_cancelling_stops_the_kernel_and_no_partial_tree_is_remembered(n_rows, calls_before, monkeypatch):
    frame, job, grow_subtree, sizes = random_table(0, n_rows=n_rows), Job(), grower.grow_subtree, []
    trainer = Trainer(encode(frame, "y"))
    settings = trainer.settings({"max_depth": 6})

    def cancel_on_the_way_in(*arguments):
        if len(sizes) >= calls_before:
            job.cancel()
        result = grow_subtree(*arguments)
        sizes.append(result[0])
        return result

    with monkeypatch.context() as patch, pytest.raises(Cancelled):
        patch.setattr(grower, "grow_subtree", cancel_on_the_way_in)
        job.run(lambda: trainer.fit(settings))
    assert sizes[calls_before] == 1
    assert_same_tree(trainer.fit(settings).tree, explorer.fit(frame, "y", max_depth=6).tree)


def test_a_model_outlives_the_job_that_fitted_it():
    job, frame = Job(), random_table(0)
    model = job.run(lambda: explorer.fit(frame, "y"))
    job.cancel()
    assert_same_tree(model.split(0, "count").tree, explorer.fit(frame, "y").split(0, "count").tree)


INTERRUPTED_FITS = """
import os, signal, threading
import explorer
from explorer.learn import grower
from tests.benchmarks.tables import make_table

signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts without it
frame, grow_subtree = make_table(200_000), grower.grow_subtree
n_leaves = explorer.fit(frame, "y", pruning="none").n_leaves

def interrupted(*arguments):
    grower.grow_subtree = grow_subtree
    threading.Timer(0.002, os.kill, (os.getpid(), signal.SIGINT)).start()
    return grow_subtree(*arguments)

for _ in range(3):
    grower.grow_subtree = interrupted
    try:
        explorer.fit(frame, "y", pruning="none")
    except KeyboardInterrupt:
        print("interrupted")
print(explorer.fit(frame, "y", pruning="none").n_leaves == n_leaves)
"""


@pytest.mark.slow
def test_ctrl_c_inside_the_kernel_stops_the_fit_and_not_python():
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_FITS], cwd=root, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (0, ["interrupted"] * 3 + ["True"])
