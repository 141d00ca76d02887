"""The ways in which k-NN and tree tools go wrong, each through `report` on a file."""

import math

import pytest

from boundary_lab import Refusal, report


@pytest.fixture
def run(write):
    def on_rows(view, rows, **settings):
        return report(view, write(rows.replace(" ", "\n")), **{"validation": 0, "scale": "none"} | settings)

    return on_rows


def predictions(numbers):
    return [query["prediction"] for query in numbers["queries"]]


def test_a_tied_vote_goes_to_the_nearest_neighbours_class(run):
    rows = "x,kind 0,zebra 3,ant 50,ant"
    assert predictions(run("knn", rows, k=2, query=[[1], [2]])) == ["zebra", "ant"]
    assert predictions(run("knn", rows, k=2, ties="first", query=[[1], [2]])) == ["ant", "ant"]


def test_a_tie_at_k_equal_to_n_goes_to_the_first_class(run):
    assert predictions(run("knn", "x,kind 0,zebra 3,ant", k=2, query=[[0], [3]])) == ["ant", "ant"]


def test_classes_that_are_numbers_are_in_numeric_order_and_as_written(run):
    numbers = run("knn", "x,kind 0,10 1,007 50,-1 70,+2", k=2, ties="first", query=[0])
    assert list(numbers["data"]["classes"]) == ["-1", "+2", "007", "10"]
    assert predictions(numbers) == ["007"]


def test_the_last_seat_goes_to_the_lowest_coordinates(run):
    numbers = run("knn", "x,y,kind 3,4,a 0,-5,a -3,4,b -3,-4,c", k=1, query=[0, 0])
    assert predictions(numbers) == ["c"] and numbers["queries"][0]["settled_by_tie"]


def test_distances_that_differ_by_rounding_alone_are_equal(run):
    assert predictions(run("knn", "x,kind 0.3,a 0.1,b", k=1, query=[0.2])) == ["b"]


@pytest.mark.parametrize("rows", ["x,kind 1,wet 1,dry 9,wet", "x,kind 9,wet 1,dry 1,wet"])
def test_of_two_identical_points_that_disagree_one_is_wrong(run, rows):
    numbers = run("knn", rows, k=1, query=[1])
    assert predictions(numbers) == ["dry"] and numbers["curve"][0]["train_wrong"] == 1


def test_held_out_rows_do_not_depend_on_row_order(run):
    rows = [f"{i * 7 % 11},{i * 5 % 13},{'ab'[i % 3 == 0]}" for i in range(30)]
    first, second = (run("knn", " ".join(["x,y,kind", *order]), validation=0.3) for order in (rows, rows[::-1]))
    assert first == second and first["data"]["validation"] == 9


def test_k_beyond_the_rows_is_refused_with_its_range(run):
    with pytest.raises(Refusal, match=r"k .*47.* from 1 to 2"):
        run("knn", "x,kind 0,a 1,b", k=47)


def test_timestamps_keep_their_seconds(run):
    rows = "t,kind 1712000001,idle 1712000010,idle 1712000012,busy 1712000030,busy"
    assert predictions(run("knn", rows, k=1, query=[[1712000010.9], [1712000011.1]])) == ["idle", "busy"]
    assert run("tree", rows)["nodes"][0]["threshold"] == 1712000011


def test_billionths_are_split(run):
    assert run("tree", "x,kind 1e-9,off 3e-9,off 5e-9,on")["nodes"][0]["threshold"] == 4e-9


@pytest.mark.parametrize(("test", "path"), [("le", "y"), ("lt", "n")])
def test_a_query_on_the_threshold(run, test, path):
    assert run("tree", "x,kind 0.1,a 0.2,b", test=test, query=[0.15])["queries"][0]["path"] == path


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
def test_a_feature_that_never_varies_adds_no_distance_and_no_question(run, scale):
    rows = "dose,x,kind 0.7,1,a 0.7,2.5,a 0.7,8,b"
    assert predictions(run("knn", rows, k=1, scale=scale, query=[[1e30, 2], [5, 9]])) == ["a", "b"]
    assert {one["feature"] for one in run("split", rows, thresholds="grid")["candidates"]} == {"x"}


def test_a_class_that_wins_nowhere_keeps_its_name_and_share(run):
    numbers = run("knn", "x,kind 0,apple 5,plum 6,plum 8,cherry", k=4, query=[0])
    assert numbers["queries"][0]["shares"] == {"apple": 0.25, "cherry": 0.25, "plum": 0.5}


def test_twelve_classes_hold_more_than_one_bit(run):
    numbers = run("split", " ".join(["x,kind", *(f"{i},m{i:02}" for i in range(12))]))
    assert numbers["impurity"] == pytest.approx(math.log2(12)) and numbers["best"]["gain"] == pytest.approx(1)


def test_only_gaps_in_columns_in_use_cost_rows(run):
    numbers = run("knn", "w,h,spare,kind 1,1,,a ?,2,,a 3,3,1,b NA,7,,b 5,5,,b 6,2,,", k=1)
    assert (numbers["data"]["rows"], numbers["data"]["used"]) == (6, 3)
    assert "2 rows have no w and were left out." in numbers["notes"]


def test_xor_is_learnt_through_a_gain_of_zero(run):
    numbers = run("tree", "a,b,kind 0,0,p 0,2,q 2,0,q 2,2,p")
    assert numbers["nodes"][0]["gain"] == 0 and numbers["tree"]["train_wrong"] == 0


def test_tied_questions_go_to_the_first_listed_feature_and_the_lowest_threshold(run):
    best = run("split", "cm,mm,kind 1,10,a 3,30,b 5,50,a", features="mm,cm")["best"]
    assert (best["feature"], best["threshold"]) == ("mm", 20)


def test_sibling_leaves_may_predict_one_class(run):
    nodes = run("tree", "x,kind 1,a 2,a 3,a 4,a 5,a 6,b 7,a 8,a", depth=1)["nodes"]
    assert [node["prediction"] for node in nodes] == ["a", "a", "a"]


def test_na_is_a_class_among_words_and_a_gap_among_numbers(run):
    assert run("knn", "x,kind 1,NA 2,None 4,EU")["data"]["classes"] == {"EU": 1, "NA": 1, "None": 1}
    assert run("knn", "x,kind 1,NA 2,0 4,1")["data"]["classes"] == {"0": 1, "1": 1}


@pytest.mark.parametrize("rows", ["x,kind 1,a", "x,kind 1,a 5,a"])
def test_one_class_or_one_row_gets_an_answer(run, rows):
    assert predictions(run("tree", rows, query=[3])) == predictions(run("knn", rows, query=[3])) == ["a"]
    assert run("split", rows)["impurity"] == 0


def test_a_continuous_label_is_refused_by_name(run):
    with pytest.raises(Refusal, match=r"price.*regression"):
        run("knn", " ".join(["x,price", *(f"{i % 4},{i / 3}" for i in range(21))]))


def test_exact_matches_decide_alone_under_inverse_weights(run):
    assert run("knn", "x,kind 4,z 4.001,a 3.999,a", k=3, weights="inverse", query=[4])["queries"][0]["shares"]["z"] == 1


def test_gaussian_weights_survive_far_from_the_data(run):
    assert predictions(run("knn", "x,kind 0,z -0.1,a -0.2,a -9,a", k=3, weights="gaussian", query=[600])) == ["z"]


def test_a_zero_vector_is_at_cosine_distance_one(run):
    numbers = run("knn", "x,y,kind 0,0,zero 5,1,east -1,5,north", k=1, metric="cosine", query=[[9, 1], [-1, -6]])
    assert predictions(numbers) == ["east", "zero"]


def test_folds_cope_with_a_rare_class_and_stop_at_the_k_they_can_serve(run):
    numbers = run("knn", "x,kind 1,a 2,a 3,a 11,b 12,b 13,b 40,c", k=1, folds=3)
    assert [entry["k"] for entry in numbers["curve"]] == [1, 3, 4]
    assert numbers["curve"][0]["cv_wrong"] == 1


def test_swapping_the_axes_holds_out_the_same_rows():
    first, second = (report("knn", "moons", features=names, folds=4)["curve"] for names in ("x1,x2", "x2,x1"))
    assert first == second
