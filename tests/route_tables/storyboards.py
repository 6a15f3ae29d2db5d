from django.urls import reverse

from curricula.services.walks import begin, go
from tests.routes import STUDENTS, TEACHER, Route
from tests.storyboards import graph, make_storyboard, url


def routes(world):
    owner = make_storyboard(world.course, graph("start-read read-talk:grey:red talk-end:red"))
    go(owner, begin(owner, world.student.learner.pk), position=1, way="read_talk")
    pages = [["settings"], ["import"], ["export"], ["trial"], ["traffic"], ["paths"], ["graph", "main"]]
    pages += [["new_node", "main"], ["node", "main", "read"], ["new_edge", "main"], ["edge", "main", "read_talk"]]
    return {f"curricula:storyboard_{name}": Route(url(name, owner, *ids), TEACHER) for name, *ids in pages} | {
        "curricula:new_storyboard": Route(reverse("curricula:new_storyboard", args=[world.course.pk]), TEACHER),
        "curricula:storyboard": Route(owner.activity.link, TEACHER | STUDENTS),
        "curricula:storyboard_step": Route(url("step", owner), STUDENTS, "post"),
        "curricula:storyboard_delete": Route(url("delete", owner), TEACHER, "post"),
    }
