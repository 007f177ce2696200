import pandas as pd
import pytest

from explorer.data.roles import Roles
from explorer.evaluate.node_rows import amounts_at, lines_of, segment_rows
from explorer.evaluate.study import Study
from explorer.table import as_table

COUNTS = pd.DataFrame({"sex": list("mmff"), "saved": ["no", "yes"] * 2, "n": [670, 192, 30, 140]})


@pytest.mark.parametrize("pruning", ["none", "reduced_error"])
def test_the_counts_of_a_nodes_lines_add_up_to_its_rows(pruning):
    study = Study(as_table(COUNTS), "saved", roles=Roles(frequency="n"))
    model = study.fit({"pruning": pruning})
    for node in (1, 2):
        rows = segment_rows(model, study, node)
        own = COUNTS[COUNTS["sex"] == rows["sex"][0]]
        assert rows.groupby("row")["n"].sum().tolist() == own["n"].tolist()
        lines = lines_of(study, amounts_at(model.tree, node, study.train, model.training.plan.rows))
        assert len(lines) == 2
        assert lines["n"].sum() == model.tree.rows[node]
