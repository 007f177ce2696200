import numpy as np
import pandas as pd

from explorer.data.roles import Roles
from explorer.evaluate.segments import segments_of
from explorer.evaluate.study import Study
from explorer.explain.briefing import segment_table
from explorer.explain.case import Case
from explorer.explain.settings import rows_sentences
from explorer.table import as_table


def test_weighted_figures_say_so():
    frame = pd.DataFrame({"x": np.arange(40) % 2, "y": list("abab") * 10, "w": np.arange(40) + 1.5})
    study = Study(as_table(frame), "y", roles=Roles(weights="w"))
    model = study.fit({"pruning": "none"})
    assert "weighted by “w”" in segment_table(segments_of(model, study), 10).note
    assert "100% (weighted) were “a”" in Case.of(model, {"x": 0}).reasons()
    assert rows_sentences(model, study)[1].startswith("Others were drawn at random")
