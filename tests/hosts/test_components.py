"""A component's parameters, with the test in the browser's place."""

import asyncio
import base64
import json

import pandas as pd
import panel as pn
import pytest

from boundary_lab import Refusal, components, report
from boundary_lab.components import KnnExplorer
from boundary_lab.engine.registry import VIEWS
from boundary_lab.settings.text import parameters


class Browser:
    def __init__(self, component, name="one"):
        self.component, self.name, self.heard = component, name, []
        component._send_msg = lambda text: self.heard.append(json.loads(text))
        self.say(hello=True)

    def say(self, **message):
        self.component._handle_msg(json.dumps({"from": self.name, **message}))

    def change(self, heard=10**9, **changed):
        self.say(changed=changed, heard=heard)


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_has_a_component_with_all_its_settings(view):
    component = getattr(components, f"{view.title()}Explorer")(seed=3)
    assert parameters(VIEWS[view].settings).keys() <= component.param.values().keys()
    assert component.report()["data"] == report(view, seed=3)["data"]


def test_defaults_follow_the_data_and_values_that_are_given_do_not():
    knn = KnnExplorer(data="moons", point=[0.2, 0.3])
    assert (knn.k, knn.clone(data="penguins").scale, knn.clone().point) == (7, "standard", [0.2, 0.3])
    knn.param.update(data="gaussians", k=7)
    assert (knn.report()["settings"]["k"], knn.point) == (7, None)


def test_a_table_that_was_changed_in_place_can_be_set_again():
    frame = pd.DataFrame({"a": [1.5, 2, 4, 8], "kind": list("pqpq")})
    knn = KnnExplorer(data=frame)
    frame.loc[4] = [9, "r"]
    knn.data = frame
    assert knn.report()["data"]["rows"] == 5 and knn.data is frame


def test_a_refused_change_leaves_every_parameter_as_it_was():
    knn = KnnExplorer(data="moons", k=(typed := pn.widgets.IntInput(value=3)))
    browser = Browser(knn)
    with pytest.raises(Refusal, match="no built-in data named moon"):
        knn.param.update(data="moon", k=11)
    typed.value = 0
    assert (knn.data, knn.k, typed.value) == ("moons", 3, 3) and "k cannot be" in browser.heard[-1]["notice"]


def test_widgets_follow_as_far_as_they_can():
    k, point = pn.widgets.DiscreteSlider(options=[1, 3, 9], value=9), pn.widgets.TextInput()
    hide, seed = pn.widgets.CheckBoxGroup(options=["regions"], value=["regions"]), pn.widgets.IntSlider(end=9)
    knn = KnnExplorer(k=k, hide=hide, seed=seed.param.value_throttled)
    knn.point = point
    metric = pn.widgets.Select.from_param(knn.param.metric)
    Browser(knn).change(k="11", hide="", point="1,2.5", seed="4", metric="cosine")
    assert (knn.k, k.value, hide.value, point.value, knn.seed, metric.value) == (11, 9, [], "1,2.5", 4, "cosine")
    k.value, metric.value = 3, "manhattan"
    assert knn.report()["settings"].items() >= {"k": 3, "metric": "manhattan"}.items()


def test_of_two_changes_that_cross_pythons_holds():
    browser = Browser(knn := KnnExplorer())
    knn.k = 21
    browser.change(heard=browser.heard[0]["number"], k="1", hide="regions")
    assert (knn.k, knn.hide) == (21, ["regions"])


def test_an_upload_outlives_its_rendering_and_is_that_components_alone():
    knn, part = KnnExplorer(), base64.b64encode(b"a,kind\n1.5,p\n2,q\n4,p\n").decode()

    async def upload():
        request = {"ask": "upload", "key": "own-1", "name": "t.csv", "part": part, "first": True, "last": True}
        browser.say(id=1, request=request)
        await asyncio.gather(*knn._tasks)

    browser = Browser(knn)
    asyncio.run(upload())
    browser.change(data="own-1")
    browser.say(goodbye=True)
    assert knn.data is None and knn.report()["data"]["rows"] == knn.clone().report()["data"]["rows"] == 3
    Browser(other := KnnExplorer()).change(data="own-1")
    with pytest.raises(Refusal, match="stays in the tab"):
        other.report()


@pytest.mark.parametrize("setting", ["data", "validation"])
def test_a_browser_cannot_name_a_file(setting, write):
    knn = KnnExplorer()
    tied = KnnExplorer(**{setting: knn.param[setting]})
    with pytest.raises(Refusal):
        Browser(knn).change(**{setting: str(write("x1,x2,label\n1,1,0\n2,2,1\n"))})
    assert tied.report()["data"] == report("knn")["data"]
