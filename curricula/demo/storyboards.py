"""The demo's storyboard. Simulated students walk it through the same services as real ones."""

from curricula.graphs.boards import ACTIVITY, DOCUMENT, END, EPISODE, LINK, QUIZ, START, Board, Edge, Graph, Node
from curricula.queries.storyboards import walker_for
from curricula.services.storyboards import change, create_storyboard
from curricula.services.walks import begin, go
from eduadapt.courses.models import Assignment
from eduadapt.courses.simulation import Term

CHECK_UP = "Number and algebra check-up"
# The chance that a simulated student takes another step.
GOES_ON = 0.95
PRACTICE = Graph(
    "practice",
    "Catching up",
    (
        Node(START, START),
        Node("example", DOCUMENT, "A worked example", text="To solve $3x + 4 = 19$, take 4 away, then divide by 3."),
        Node(
            "cards",
            ACTIVITY,
            "Balance cards",
            text="Take turns to undo one step of an equation.",
            actors="You and a partner",
            attributes={"Equipment": "a set of balance cards"},
        ),
        Node(END, END),
    ),
    (
        Edge("read", START, "example"),
        Edge("play", "example", "cards", label="Practise with a partner"),
        Edge("skip", "example", END, label="I have got it"),
        Edge("played", "cards", END),
    ),
)
MAIN = Graph(
    "main",
    "",
    (
        Node(START, START),
        Node("why", DOCUMENT, "Why equations?", text="An equation is a balance: do the same to **both** sides."),
        Node("check", QUIZ, "Check-up", CHECK_UP),
        Node("practice", EPISODE, PRACTICE.title, PRACTICE.id),
        Node("talk", ACTIVITY, "Explain it", text="Explain one equation to a classmate.", location="The classroom"),
        Node("more", LINK, "Two unknowns", "https://en.wikipedia.org/wiki/System_of_linear_equations"),
        Node(END, END),
    ),
    (
        Edge("begin", START, "why"),
        Edge("test", "why", "check"),
        Edge("secure", "check", "talk", ("grey", "blue"), condition=f'score("{CHECK_UP}") >= 60'),
        Edge("shaky", "check", "practice", condition="otherwise"),
        Edge("caught-up", "practice", "talk"),
        # Only those who came straight from the check-up go on to the harder reading.
        Edge("stretch", "talk", "more", ("blue",)),
        Edge("enough", "talk", END),
        Edge("stretched", "more", END, ("blue",)),
    ),
)


def build(term: Term) -> None:
    if not term.earlier:
        return
    owner = create_storyboard(term.course, "A way into equations")
    change(owner, lambda _empty: Board((MAIN, PRACTICE)))
    Assignment.objects.create(activity=owner.activity)
    for student in term.group("8A"):
        chance, known = student.chance_in("storyboard"), owner.knowledge(student.learner_id)
        walk = begin(owner, student.learner_id)
        while (ways := walker_for(walk).open_ways(known)) and chance.random() < GOES_ON:
            walk = go(owner, walk, position=len(walk.steps), way=chance.choice(ways).id)
