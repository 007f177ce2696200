"""People's own words hold on to what they named."""

import pytest

import explorer
from explorer.evaluate.study import Study
from explorer.explain.conditions import whole_rule
from explorer.explain.node import describe_node
from explorer.tree.names import Names
from explorer.ui.samples import SAMPLES


@pytest.fixture(scope="module")
def study():
    return Study(explorer.read_table(SAMPLES["Titanic"].path), SAMPLES["Titanic"].target)


def test_a_segments_name_follows_its_rule_and_not_its_number(study):
    model = study.fit({"max_depth": 2, "pruning": "none"})
    names = Names().with_segment(model.tree, 6, " The  men ")
    for other in (model.make_leaf(1), study.fit({"pruning": "none"})):
        ((node, name),) = other.named(names).segment_names.items()
        assert (whole_rule(other.tree, node), name) == (whole_rule(model.tree, 6), "The men")
    assert list(model.make_leaf(1).named(names).segment_names) == [4]
    assert model.make_leaf(2).named(names).segment_names == {}
    assert names.with_segment(model.tree, 6, "") == Names()


def test_a_label_shows_in_words_and_can_be_taken_back(study):
    model = study.fit({"max_leaves": 2})
    named = model.named(Names("Who lived").with_column("sex", "Gender"))
    assert named.title == "Who lived"
    assert describe_node(named, 1, None).startswith("Where Gender = ")
    assert (named.predict(study.table) == model.predict(study.table)).all()
    assert named.named(Names()).schema == model.schema


def test_names_are_saved_outlast_an_edit_and_stay_out_of_code(study, tmp_path):
    plain, path = explorer.fit(study.table, "outcome", max_leaves=4), tmp_path / "named.tree.json"
    leaf = int(plain.segments().index[0])
    model = plain.named("Who lived", {"sex": "Gender", "outcome": "Fate"}, {leaf: "Ladies upstairs"})
    model.save(path)
    for other in (model.make_leaf(2), explorer.load(path), explorer.load(path, study.table)):
        name, rule = other.segments().iloc[0][["name", "rule"]]
        assert (name, rule[:6]) == ("Ladies upstairs", "Gender")
    assert "Gender" in model.unpruned.to_text()
    assert (model.to_sql(), model.to_python()) == (plain.to_sql(), plain.to_python())
    with pytest.raises(explorer.InputError, match="“gender” is not one of the columns"):
        plain.named(columns={"gender": "x"})
