"""What each action does to the rest of the state."""

from urllib.parse import parse_qsl

import pytest

from boundary_lab.datasets.edits import pack_edits, unpack_edits
from tests.engine.tab import Tab

TABLE = "a,b,c,kind\n" + "".join(f"{i * 7 % 23}.5,{i * i % 17},{i % 3},{'pq'[i % 2]}\n" for i in range(24))
ADD = ["add", {"x1": 1, "x2": 2}, "1"]


def drawing(tab):
    return unpack_edits(tab.fields.get("edits"))


@pytest.mark.parametrize("data", ["penguins", "picnic", "auto_mpg"])
def test_a_view_that_cannot_show_the_data_keeps_it(data):
    tab = Tab(f"view=data&data={data}")
    for view in ("regression", "knn", "linear", "quiz", "tree"):
        assert tab.set(view=view).fields["data"] == data and not tab.error


def test_regression_offers_the_numeric_columns_and_the_label_survives_a_visit():
    tab = Tab().upload(TABLE.replace("kind", "kind,last").replace("p\n", "p,u\n").replace("q\n", "q,v\n"))
    tab.set(label="kind").set(view="regression")
    assert "numeric column: a, b, c" in tab.reply["screens"][0]["picture"].sentence
    assert tab.set(view="knn").link["label"] == "kind"


def test_one_views_settings_stay_in_it():
    tab = Tab("view=tree&data=rectangles&depth=4")
    picture = tab.picture
    tab.set(view="prune").done.append({"set": {"alpha": "0.4"}})
    tab.set(view="quiz").set(seed="7").set(view="forest")
    assert tab.set(view="tree").picture == picture
    assert tab.set(view="prune").link["alpha"] == "0.4" and tab.set(view="quiz").link["seed"] == "7"


def test_a_models_setting_waits_through_a_view_and_goes_with_data_that_it_does_not_fit():
    tab = Tab("k=55").set(view="cost").set(view="tree").set(view="knn")
    assert tab.link["k"] == "55"
    assert "k" not in tab.set(data="rectangles").fields and not tab.error and not tab.said


def test_a_node_waits_through_a_view_whose_tree_lacks_it():
    tab = Tab("view=tree&data=rectangles&depth=4&node=nyy")
    assert tab.link["node"] == "nyy"
    tab.set(view="prune").done.append({"set": {"depth": "1"}})
    assert tab.act(None).set(view="tree").link["node"] == "nyy"


@pytest.mark.parametrize("change", [{"data": "moons"}, {"seed": "1"}, {"features": "x2,x1"}])
def test_a_pinned_point_goes_with_its_data(change):
    tab = Tab("point=5,5").set(metric="manhattan")
    assert tab.link["point"] == "5,5" and "point" not in tab.set(**change).fields


def test_a_point_in_compare_goes_with_the_stretch():
    assert "point" not in Tab("view=compare&warp=stretch&point=50,5").set(stretch="2").fields


@pytest.mark.parametrize("link", ["point=5,5", f"edits={pack_edits([ADD])}"])
def test_a_link_that_works_on_its_views_default_data_takes_that_data_along(link):
    tab = Tab(link).set(view="tree")
    assert tab.link.items() >= {"data": "band", **dict(parse_qsl(link))}.items()


def test_a_refused_change_says_why_and_changes_nothing():
    tab = Tab("k=3")
    assert "from 1 to" in tab.set(k="500", metric="cosine").error and tab.link == Tab("k=3").link


def test_what_the_browser_did_by_itself_comes_first():
    tab = Tab("view=tree&depth=1")
    tab.done = [{"set": {"depth": "3", "cuts": "1"}}, {"set": {"hide": "regions"}}, {"set": {"depth": "2", "cuts": ""}}]
    assert tab.set(criterion="gini").picture == Tab("view=tree&depth=2&hide=regions&criterion=gini").picture
    assert "cuts" not in tab.link and tab.link["hide"] == "regions"


def test_a_tour_survives_exploring_and_leaves_all_as_it_was():
    tab = Tab("theme=dark").upload(TABLE).edit(["delete", 0]).set(k="3")
    picture, link = tab.picture, tab.link
    assert tab.set(tour="knn").link["hide"] and len(tab.reply["steps"]) == 7
    assert tab.set(point="5,5").set(metric="cosine").link["step"] == "1" and not tab.reply["steps"]
    tab.done.append({"set": {"step": "3"}})
    assert tab.act(None).link.keys().isdisjoint({"hide", "metric", "point"})
    tab.open(tab.link)  # a reload
    assert (tab.set(tour="").picture, tab.link) == (picture, link)


def test_leaving_a_tour_that_came_as_a_link_shows_what_it_hid():
    tab = Tab("tour=knn&lecture=1").set(point="5,5")
    assert Tab(tab.link).picture == tab.picture
    assert tab.set(tour="").link.keys() == {"view", "data", "k", "point", "lecture"}
    assert Tab("hide=regions").set(tour="").link["hide"] == "regions"


def test_drawing_in_a_tour_spares_the_drawing_that_waits():
    tab = Tab().edit(ADD).set(data="iris").set(tour="knn").edit(["delete", 1]).set(tour="")
    assert drawing(tab.set(data="band")) == [ADD]


def test_a_bad_tour_or_step_is_named():
    assert "tour cannot be" in Tab("tour=none").said and "step cannot be" in Tab("tour=knn&step=9").said
    assert "does not use k" in Tab("tour=knn&k=9").said


def test_why_this_cut_opens_the_trees_own_cut_and_leads_back():
    tab = Tab("view=tree&data=gym&rows=200&depth=2&point=2.72,20.43&embed=1")
    picture = tab.picture
    assert tab.set(view="split", node="y").link.items() >= {"node": "y", "rows": "200", "embed": "1"}.items()
    assert tab.set(view="tree", node="").picture == picture


def test_an_earlier_upload_returns_with_its_label_features_and_drawing():
    tab = Tab().upload(TABLE).set(label="c", features="b,a").edit(["delete", 0])
    picture = tab.picture
    assert "label" not in tab.upload(TABLE.replace("kind", "sort")).fields and "drawing" in tab.said
    assert tab.set(data="moons").set(data="own-0").picture == picture


def test_a_linked_table_returns_with_its_label():
    tab = Tab(Tab().upload(TABLE).set(label="c").edit(["delete", 0]).share()["query"])
    picture = tab.picture
    assert "table" not in tab.set(data="moons").fields
    for _ in range(2):
        assert tab.set(data="table").picture == picture and not tab.error


def test_a_drawing_never_passes_from_one_linked_table_to_another():
    first, second = (Tab().upload(text).share()["query"] for text in (TABLE, TABLE.replace(".5", ".25")))
    assert not drawing(Tab(first).edit(["delete", 0]).open(second).set(data="moons").set(data="table"))


def test_an_upload_that_the_server_lacks_is_asked_for_and_one_that_is_lost_is_explained():
    tab = Tab("k=3").upload(TABLE).set(label="c")
    tab.uploads = {}
    assert tab.ask("show") == {"send": "own-0"}
    assert "stays in the tab" in tab.act(None, lost=["own-0"]).said
    assert tab.link == {"view": "knn", "data": "band", "k": "3"}


def test_a_lost_upload_does_not_trap_the_reader_in_a_view_that_has_no_choice_of_data():
    tab = Tab().upload(TABLE).set(view="quiz").act({"set": {"view": "tree"}}, lost=["own-0"])
    assert tab.link["view"] == "tree" and "stays in the tab" in tab.said


def test_a_shared_link_hides_only_what_its_view_has():
    fresh = Tab(Tab("view=tree&hide=regions,held,nothing").set(view="data").set(view="tree").share()["query"])
    assert "regions" in fresh.link["hide"] and not fresh.said


def test_an_unreadable_upload_leaves_the_earlier_data():
    tab = Tab("data=iris").upload(b"PK\x03\x04 no workbook", "bad.xlsx")
    assert "bad.xlsx" in tab.error and tab.link["data"] == "iris"


def test_picked_cuts_keep_their_data_and_never_go_without_a_word():
    tab = Tab("view=tree&play=1&picks=:0:5").set(view="knn").set(point="5,5")
    assert tab.set(view="tree").link["picks"] == ":0:5"
    assert "picks" in tab.set(data="iris").said


def test_a_setting_that_only_a_sibling_refuses_does_not_block_the_page():
    tab = Tab("view=prune&data=rectangles&pruning_step=999")
    assert not tab.error and "pruning_step" in tab.said


def test_a_change_that_would_erase_picked_cuts_is_refused():
    tab = Tab("view=tree&data=balls&play=1&picks=:0:0")
    assert tab.link["picks"] == ":0:0"
    assert "would undo your own picks" in tab.set(test="lt").error


def test_undo_brings_back_what_reset_took():
    tab = Tab().edit(ADD).edit(["delete", 3])
    picture = tab.picture
    assert not drawing(tab.edit("reset")) and tab.reply["can_undo"]
    assert tab.edit("undo").picture == picture
    assert not tab.edit("undo").edit("undo").reply["can_undo"]


def test_a_drawing_waits_for_its_sample():
    tab = Tab("data=moons&rows=40").edit(ADD).set(seed="1")
    assert not drawing(tab) and "drawing" in tab.said
    assert drawing(tab.set(seed="")) == [ADD]


def test_undoing_a_new_class_keeps_the_class_names():
    tab = Tab().edit(["add", {"x1": 1, "x2": 2}, "2"]).set(class_names="a,b,c").edit("undo")
    assert tab.link["class_names"] == "a,b,c"


def test_a_link_cannot_name_a_file(write):
    path = str(write(TABLE))
    for name in ("data", "validation", "table", "tour"):
        tab = Tab({name: path})
        assert name in tab.said and tab.link == {"view": "knn", "data": "band"}


def test_a_label_that_was_chosen_for_regression_stays_there():
    tab = Tab("view=knn&data=gym")
    classes = tab.picture
    numbers = tab.set(view="regression").set(label="visits").picture
    assert tab.set(view="data").set(view="knn").picture == classes
    assert tab.set(view="regression").picture == numbers
    assert tab.set(view="data").set(label="age").set(view="knn").link["label"] == "age"
