"""A criterion that the engine does not know is never scored as another."""

import numpy as np
import pytest

from explorer.data.encode import encode
from explorer.learn.plan import make_plan
from explorer.settings import Settings
from explorer.tree.counts import impurity
from tests.learn.tables import random_table


def test_an_unknown_criterion_is_refused():
    data = encode(random_table(0), "y")
    with pytest.raises(ValueError, match="chi_square"):
        make_plan(data, np.arange(len(data)), Settings(criterion="chi_square"))
    with pytest.raises(ValueError, match="chi_square"):
        impurity(np.ones(2), "chi_square")
