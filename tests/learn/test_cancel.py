"""A cancelled fit stops, and leaves nothing half done behind."""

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
