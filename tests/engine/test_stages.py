"""Stages lead to the very picture that one request gives, and compute it once."""

from unittest.mock import patch

import pytest

from boundary_lab.engine import pipeline
from boundary_lab.engine.handlers import Drafts, handle
from boundary_lab.engine.registry import VIEWS
from boundary_lab.picture.encoding import encode


@pytest.mark.parametrize("link", [*({"view": view} for view in VIEWS), {"tour": "tree"}], ids=str)
def test_the_last_stage_is_the_whole_picture(link):
    drafts = Drafts()
    reply = handle({"ask": "show", "action": {"open": link}, "stage": "frame"}, drafts=drafts)
    with patch.object(pipeline, "select", side_effect=AssertionError("computed again")):
        while reply["next"]:
            reply = handle({"ask": "show", "state": reply["state"], "stage": reply["next"]}, drafts=drafts)
    whole = handle({"ask": "show", "action": {"open": link}})
    assert encode([reply["screens"], reply["steps"]]) == encode([whole["screens"], whole["steps"]])
    assert not drafts.kept
