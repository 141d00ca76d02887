"""The quiz's picture: a question's figure on the left, and its answer box and solution on the right.

`answers.js` reads the data- attributes here. Each question has a dial, which it sets to 0 on marking.
"""

from collections.abc import Sequence

from boundary_lab.picture.dials import Pointer, Slider, at
from boundary_lab.picture.page import Axis, Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, button, html, inside
from boundary_lab.plots.drafts import pick_of_some
from boundary_lab.plots.tree_frames import POINTER
from boundary_lab.views.quiz.figure import ASPECT, Figure
from boundary_lab.views.quiz.model import MAKERS, Result
from boundary_lab.views.quiz.question import Answer, Question
from boundary_lab.views.quiz.trees import MOST_NODES

SLIDER = "question"


def draw(result: Result, stage: Stage = Stage.FINAL) -> Picture:
    seed, total, shown = result.settings.seed, len(MAKERS), result.settings.question - 1
    drawn, numbers = stage.frames(total, shown), range(1, total + 1)
    questions = dict(zip(drawn, result.questions(drawn), strict=True))
    dials = [f"unmarked-{seed}-{number}" for number in numbers]
    texts = [f"Question {number} of {total}" for number in numbers]
    another = button("Another quiz", "primary", seed=str((seed + 1) % 2**32))
    onward = [*(button("Next question", "primary", question=str(number)) for number in numbers[1:]), another]
    lit = [questions[frame].figure.node if frame in drawn else -1 for frame in range(total)]
    return Picture(
        sentence=_each(
            [html("<b>{}.</b> {}", question.topic, question.given) for question in questions.values()], drawn
        ),
        layout=Layout(["figure answer", "figure solution"], "6fr 5fr", "auto minmax(0, 1fr)"),
        blocks=[
            _plot([question.figure for question in questions.values()], drawn, dials),
            Card("answer", _each([_form(questions[frame], dials[frame]) for frame in drawn], drawn)),
            Card(
                "solution", _each([_solution(questions[frame], dials[frame], onward[frame]) for frame in drawn], drawn)
            ),
        ],
        sliders=[Slider(SLIDER, texts, shown, {"question": list(map(str, numbers))}, sweeps=False)],
        pointers=[Pointer(POINTER, MOST_NODES, lit, SLIDER)],
        actions=[
            inside("span", Pick(SLIDER, [_steps(number, total) for number in numbers]), css="segments"),
            html('<span class="score" data-score="{}"></span>', " ".join(dials)),
        ],
        legend=_each([question.figure.legend for question in questions.values()], drawn),
        conventions=f"Quiz {seed}. Your first answer counts. Distance is Euclidean and unscaled, entropy is in bits.",
    )


def _each(texts: Sequence[Text], drawn: range) -> Pick:
    return pick_of_some(SLIDER, texts, drawn, len(MAKERS))


def _steps(number: int, total: int) -> Text:
    return [
        button(label, question=str(to)) if 1 <= to <= total else html("<button disabled>{}</button>", label)
        for label, to in (("Back", number - 1), ("Next", number + 1))
    ]


def _plot(figures: Sequence[Figure], drawn: range, dials: Sequence[str]) -> Plot:
    hidden = Axis(0, 1, kind="hidden")
    facts = [(str(number), fact) for number, figure in enumerate(figures, drawn.start + 1) for fact in figure.facts]
    return Plot(
        area="figure",
        x=hidden,
        y=hidden,
        aspect=ASPECT,
        stacked_height=312,
        layers=[
            layer
            for frame, figure in enumerate(figures, drawn.start)
            for layer in figure.on_unit_square(at(SLIDER, frame), at(dials[frame], 0))
        ],
        description=["What the picture gives. ", _each([" ".join(figure.facts) for figure in figures], drawn)],
        numbers={"question": [number for number, _ in facts], "given": [fact for _, fact in facts]},
    )


def _form(question: Question, dial: str) -> Text:
    answer = question.answer
    return [
        html(
            '<form data-dial="{}" data-answer="{}" data-tolerance="{}" data-unit="{}" autocomplete="off">'
            '<p id="asked">{}</p>',
            dial,
            float(answer.value),
            answer.tolerance,
            answer.unit,
            question.asks,
        ),
        _choices(answer) if answer.choices else "",
        inside(
            "div",
            "" if answer.choices else _box(answer),
            html('<button class="primary">Check</button><button name="skip" class="link">Show solution</button>'),
            css="buttons",
        ),
        html('<output id="verdict" data-help="{}"></output></form>', _help(answer)),
    ]


def _choices(answer: Answer) -> Text:
    radios = [
        html('<label><input type="radio" name="given" value="{}">{}</label>', number, choice)
        for number, choice in enumerate(answer.choices, 1)
    ]
    return [html('<div class="choices" role="radiogroup" aria-labelledby="asked">'), radios, html("</div>")]


def _box(answer: Answer) -> Text:
    box = html('<input type="text" name="given" aria-labelledby="asked" aria-describedby="verdict">')
    return [box, inside("span", answer.unit) if answer.unit else ""]


def _help(answer: Answer) -> str:
    if answer.choices:
        return "Choose one."
    return "Two decimals are enough. Write 0.31 or 0,31 or 1/3 or 31%." if answer.tolerance else "Type a whole number."


def _solution(question: Question, dial: str, onward: Text) -> Text:
    # A tab of its own keeps the answers so far. An export has no other view to open.
    link = html(
        '<a href="{}" target="_blank" data-needs-python>Explore this example <span class="hint">(new tab)</span></a>',
        question.link,
    )
    worked = [
        inside("h2", "Solution"),
        [inside("p", line) for line in question.solution],
        inside("p", "Answer: ", inside("b", question.answer.text, css="valid")),
        inside("div", onward, link, css="buttons"),
    ]
    return Pick(dial, [worked, inside("div", inside("h2", "Hint"), inside("p", question.hint), css="nudge")])
