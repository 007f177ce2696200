import copy
import pickle

import joblib
import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.ui.samples import SAMPLES


@pytest.fixture(scope="module")
def table():
    return explorer.read_table(SAMPLES["Titanic"].path)


def test_a_model_pickles_and_copies(table, tmp_path):
    model = explorer.fit(table, "outcome").make_leaf(1)
    joblib.dump(model, tmp_path / "model.joblib")
    for again in (
        pickle.loads(pickle.dumps(model)),
        joblib.load(tmp_path / "model.joblib"),
        copy.deepcopy(model),
    ):
        assert (again.to_text(), again.edits) == (model.to_text(), model.edits)
        assert again.predict(table).tolist() == model.predict(table).tolist()
    assert copy.deepcopy(model).undo().edits == ()


def test_a_pickle_holds_no_rows():
    x = np.random.default_rng(0).random(20_000)
    pickled = pickle.dumps(explorer.fit(pd.DataFrame({"x": x, "y": x > 0.5}), "y"))
    assert len(pickled) < 5_000
    with pytest.raises(explorer.InputError, match="holds no rows"):
        pickle.loads(pickled).make_leaf(0)


@pytest.mark.parametrize("positive", ["no", "yes"])
def test_a_cutoff_of_one_half_is_no_cutoff(positive):
    tied = pd.DataFrame({"x": list("aabbcc"), "y": ["no", "yes", "no", "no", "yes", "yes"]})
    halved = explorer.fit(tied, "y", algorithm="id3", cutoff=0.5, positive=positive)
    assert halved.predict(tied).tolist() == explorer.fit(tied, "y", algorithm="id3").predict(tied).tolist()
    assert halved.predict(tied)[0] == "no"
