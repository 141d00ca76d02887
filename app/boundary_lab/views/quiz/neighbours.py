"""Questions on k-NN: a vote, k = 1 and k = n. Each gives nothing if its draw would make an unfair question."""

import numpy as np
from numpy.random import RandomState

from boundary_lab.ml.fast.knn import Knn, KnnRules
from boundary_lab.picture.layers import Boxes, Paths
from boundary_lab.picture.text import count, figure, html
from boundary_lab.plots.knn_probe import UNIT_BALLS
from boundary_lab.plots.plane import test_point
from boundary_lab.views.quiz.figure import once_marked
from boundary_lab.views.quiz.points import HEIGHT, WIDTH, Points, rings, scatter, spot_text, two_sides
from boundary_lab.views.quiz.question import Answer, Question, share_answer

CLEAR_GAP = 0.6  # between the last neighbour and the next point, so that the eye can tell them apart


def vote(random: RandomState) -> Question | None:
    spots, k = scatter(random, 15), int(random.choice([3, 5, 7]))
    query, points = spots[:1], Points(spots[1:], two_sides(random, spots[1:], 0.25))
    model, (x, y) = _model(points), query[0]
    found = model.nearest(query, k + 1)
    distance, near = found.distance[:, 0], found.index[:k, 0]
    reach = distance[k - 1]
    if distance[k] - reach < CLEAR_GAP or reach > min(x, y, WIDTH - x, HEIGHT - y) + 0.4:
        return None
    result = model.vote(query, np.array([k]))
    votes = result.tally[0, :, 0].astype(int).tolist()
    if not all(votes):
        return None
    ring = query + reach * UNIT_BALLS["euclidean"]
    lengths = [
        html(
            "{} points are this far away: {}.",
            points.named(c),
            ", ".join(figure(d) for d in distance[:k][model.y[near] == c]),
        )
        for c in (0, 1)
    ]
    return Question(
        topic="A k-NN vote",
        given=f"The test point is at {spot_text(query[0])}. Distance is Euclidean, and every vote counts the same.",
        asks=html("With k = {}, what share of the test point's vote goes to {}?", k, points.named(1)),
        hint="Grow a circle round the test point until it holds k training points. Only those vote.",
        answer=share_answer(votes[1], k, {"every point votes": points.y.mean(), "the other class": votes[0] / k}),
        solution=[
            f"The ring holds the {k} nearest points. The next is {figure(distance[k])} away.",
            *lengths,
            html(
                "{} gets {} of the {} votes, and k-NN predicts {}.",
                points.named(1),
                votes[1],
                k,
                points.named(result.winner[0, 0]),
            ),
        ],
        figure=points.plane(
            under=once_marked(
                Paths(ring[:, 0], ring[:, 1], color="accent", width=2, fill=0.06),
                Paths.segments(x, y, *model.x[near].T, color="accent"),
            ),
            over=test_point(query[:, 0], query[:, 1]),
        ),
        shown_by=points.link("knn", k=k, scale="none", point=query[0].tolist()),
    )


def one_neighbour(random: RandomState) -> Question | None:
    spots = scatter(random, 15)
    points = Points(spots, two_sides(random, spots, 0.2), validation=0.3)
    model, train, validation = _model(points), points.data.train, points.data.validation
    found = model.nearest(validation.x, 2)
    if (found.distance[1] - found.distance[0]).min() < CLEAR_GAP:
        return None
    own, wrong = (rows[model.predict(rows.x, np.array([1]))[0][0] != rows.y] for rows in (train, validation))
    total = len(own) + len(wrong)
    if not total:
        return None
    where = ", ".join(map(spot_text, wrong.x))
    return Question(
        topic="k = 1",
        given=f"The model is trained on the {len(train)} solid points. The {len(validation)} hollow ones are new.",
        asks=f"With k = 1, how many of all {len(spots)} points, solid and hollow, does the model get wrong?",
        hint="Each point is given the class of the nearest training point. Which is nearest to a training point?",
        answer=Answer(total, str(total), unit="points", slips={"k = 1 is never wrong": 0}),
        solution=[
            f"Each training point is its own nearest neighbour, so {len(own)} of those {len(train)} are wrong.",
            "Each hollow point takes the class of the nearest solid one. "
            f"That is the wrong class for {count(len(wrong), 'point')}, ringed: {where}.",
            "So at k = 1 the training error says nothing about new points.",
        ],
        figure=points.plane(
            under=once_marked(Paths.segments(*validation.x.T, *model.x[found.index[0]].T, color="accent"), rings(wrong))
        ),
        shown_by=points.link("knn", k=1, scale="none"),
    )


def every_neighbour(random: RandomState) -> Question | None:
    spots = scatter(random, random.randint(9, 17))
    points, n = Points(spots, two_sides(random, spots, 0.1)), len(spots)
    train, (x, y) = points.data.train, points.axes
    predicted = _model(points).predict(train.x, np.array([n]))[0][0]
    wrong, winner = train[predicted != train.y], int(predicted[0])
    if len(wrong) < 2:
        return None
    return Question(
        topic="k = n",
        given=f"There are {n} training points, and every vote counts the same.",
        asks=f"With k = {n}, what is the training error, as a share of the points?",
        hint="Pick any spot and list the points that vote there. Then try another spot.",
        answer=share_answer(len(wrong), n, {"a point is its own neighbour": 0, "accuracy": 1 - len(wrong) / n}),
        solution=[
            html(
                "Every point votes on every spot, so the vote is always {} for {} and {} for {}.",
                n - len(wrong),
                points.named(winner),
                len(wrong),
                points.named(1 - winner),
            ),
            html(
                "The whole plane is predicted {}, and the {} ringed points are wrong.", points.named(winner), len(wrong)
            ),
            "The model ignores where a point lies: it underfits.",
        ],
        figure=points.plane(
            under=once_marked(Boxes(x.low, x.high, y.low, y.high, color=winner, fill=0.14, width=0), rings(wrong))
        ),
        shown_by=points.link("knn", k=n, scale="none"),
    )


def _model(points: Points) -> Knn:
    return Knn(points.data.train.x, points.data.train.y, len(points.classes), KnnRules())
