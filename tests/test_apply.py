import numpy as np
import pandas as pd
import pytest

import explorer

FRAME = pd.DataFrame({"x": [1.0, 1, 2, 2, 2, 2, 2], "z": list("ppppqqq"), "y": list("aabbccc")})


@pytest.mark.parametrize("missing", ["learned", "fractional"])
def test_each_row_gets_the_leaf_that_predicts_it(missing):
    model = explorer.fit(FRAME, "y", pruning="none", missing=missing)
    leaves = model.apply(FRAME)
    assert model.tree.is_leaf[leaves].all()
    assert model.tree.rows[leaves].tolist() == [2, 2, 2, 2, 3, 3, 3]
    assert len(set(leaves)) == 3
    assert model.apply(FRAME.head(0)).tolist() == []


def test_a_shared_row_follows_the_largest_branch():
    model = explorer.fit(FRAME[["x", "y"]], "y", pruning="none", missing="fractional")
    small, large, unknown = model.apply(pd.DataFrame({"x": [1, 2, np.nan]}))
    assert unknown == large != small
