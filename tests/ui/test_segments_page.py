"""The Export page's segments and own words, without a browser."""

from tests.ui.app import labelled, on_sample, open_app, run, words


def test_a_name_shows_in_the_table_and_can_be_undone():
    workspace = on_sample("Titanic")
    app = open_app(workspace, "export", "segments")
    app = run(labelled(app.text_input, "Segment name").set_value("Children"))
    assert app.dataframe[0].value["rule"].iloc[0].startswith("Children: sex = male and age ≤")
    workspace.history.undo()
    assert run(app).dataframe[0].value["rule"].iloc[0].startswith("sex = male and age ≤")


def test_two_boxes_changed_in_one_go_are_both_kept():
    workspace = on_sample("Titanic")
    app = open_app(workspace, "export", "names")
    labelled(app.text_input, "Title").set_value("Who lived")
    app = run(labelled(app.text_input, "sex").set_value("Gender"))
    assert "Who lived" in words(app.markdown)
    assert workspace.choices.names.columns == (("sex", "Gender"),)


def test_the_test_rows_figures_are_one_switch_away():
    workspace = on_sample("Diabetes")
    app = open_app(workspace, "export", "segments")
    assert app.dataframe[0].value["rows"].sum() == workspace.study().train.count
    app = run(labelled(app.toggle, "On test rows").set_value(True))
    assert app.dataframe[0].value["rows"].sum() == workspace.study().test.count


def test_one_of_many_classes_can_be_picked_and_let_go():
    app = open_app(on_sample("Iris"), "export", "segments")
    app = run(labelled(app.selectbox, "Rate of").set_value("virginica"))
    assert "lift" in app.dataframe[0].value and "“virginica”" in words(app.markdown)
    assert "lift" not in run(labelled(app.selectbox, "Rate of").set_value("")).dataframe[0].value
