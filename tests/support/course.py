"""A lecturer's own table and tour. MARK stands where nothing may be published."""

EXAM = [
    ["MARK title"],
    [],
    ["hours", "sleep", "result"],
    *([i * 7 % 13 + 0.5, i * 5 % 9, "pass" if i * 7 % 13 > 5 else "fail"] for i in range(30)),
]
WEEK = """
# MARK remark
title = "Week <3>"
data = "exam-marks"

[[step]]
text = "One question is enough."
view = "tree"
depth = 1

[[step]]
text = "And so is one neighbour."
view = "knn"
k = 1
"""
