import csv
from datetime import timedelta

import pytest
from django.urls import reverse

from eduadapt.courses.models import Course, Group
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.portraits.models import Portrait
from eduadapt.portraits.services.tables import store_table
from tests.portraits import add_students, dated_quiz, days_ago, refreshed
from tests.questionnaires import answer, make_questionnaire
from tests.quizzes import text_of


@pytest.fixture
def get(client, teacher, course):
    client.force_login(teacher)
    return lambda name, **query: client.get(reverse(f"portraits:{name}", args=[course.pk]), query)


def rows_of(response):
    return list(csv.reader(response.content.decode("utf-8-sig").splitlines()))[1:]


@pytest.fixture
def quiz(course, group):
    """Ten in 8A score from 81, and eight in 8B from 31. Every second student is a girl, and has more siblings."""
    pupils = add_students(course, 10, group) + add_students(
        course, 8, Group.objects.create(course=course, name="8B"), "B"
    )
    scores = dict(zip(pupils, [*range(81, 91), *range(31, 39)], strict=True))
    private = {"Gender": ["girl", "boy"] * 9, **{f"Siblings {number}": [5, 0] * 9 for number in range(6)}}
    store_table(course, "Register", private, learners=[each.pk for each in pupils], sensitive=private)
    made = dated_quiz(course, scores, days_ago(3), title="<i>Fractions")
    refreshed(course)
    return made


@pytest.mark.parametrize(
    ("name", "words"),
    [("class", "Nothing to chart yet"), ("comparison", "Nothing to compare"), ("clusters", "It takes 15 students")],
)
def test_an_empty_page_waits_for_the_worker_and_then_says_how_to_fill_it(get, course, name, words):
    assert "Waiting to start" in text_of(get(name))
    refreshed(course)
    assert words in text_of(get(name))
    assert rows_of(get(name, download="csv")) == []


def test_a_fact_is_charted_by_group_or_by_trait(get, quiz):
    page = get("class", show="Quizzes")
    assert b"<i>" not in page.content
    scores, bands = (each.context["figures"][0].chart for each in (page, get("class", show="Bands")))
    assert [(bar.group, bar.people, round(bar.mean, 1)) for bar in scores.bars] == [
        ("Everyone", 18, 62.8),
        ("8A", 10, 85.5),
        ("8B", 8, 34.5),
    ]
    assert dict(scores.bars[2].parts)["20 to under 40"] == 8
    assert [count for _band, count in bands.bars[0].parts] == [8, 0, 10]

    gender = next(each.key for each in page.context["splits"] if each.name == "Gender")
    rows = rows_of(get("class", show="Quizzes", split=gender, download="csv"))
    assert ["<i>Fractions (%)", "girl", "80 or more", "5", "55.6", "62.33", "no"] in rows


def test_named_answers_are_charted_and_anonymous_ones_only_linked(get, course, student, classmate):
    named, anonymous = make_questionnaire(course), make_questionnaire(course, is_anonymous=True)
    classmate.learner.enrolments.update(group=None)
    for questionnaire in named, anonymous:
        answer(questionnaire, student)
        answer(questionnaire, classmate, bold=1)
    refreshed(course)
    rows = [row[:4] for row in rows_of(get("class", show="About you", download="csv")) if row[3] != "0"]
    assert ["I speak up.", "8A", "Strongly agree", "1"] in rows
    assert ["I speak up.", "No group", "Strongly disagree", "1"] in rows
    assert ["How many hours?", "Everyone", "3", "2"] in rows

    assert reverse("sequences:questionnaire_results", args=[anonymous.pk]) in get("class").content.decode()
    compared = rows_of(get("comparison", first="group=8A", second="all", show="About you", download="csv"))
    assert [row[2:5] for row in compared if row[1] == "I speak up."] == [
        ["8A", "1", "Strongly agree 100%"],
        ["Everyone else", "1", "Strongly disagree 100%"],
    ]


def test_two_groups_are_compared_in_words_and_nobody_stands_on_both_sides(get, quiz, monkeypatch):
    rows = {(row[1], row[2]): row[3:] for row in rows_of(get("comparison", second="group=8B", download="csv"))}
    assert rows["Mean score", "8B"] == ["8", "34%", "33% to 36%", "Everyone else: higher, by more than chance."]
    assert rows["Gender", "Everyone else"][::3] == ["10", "Any difference could be chance."]
    assert "Nothing is known on both sides" in text_of(get("comparison", first="group=8B", second="group=8B"))

    monkeypatch.setattr("eduadapt.portraits.views.whole_class.LINES_PER_PAGE", 2)
    first, last = (text_of(get("comparison", second="group=8B", page=page)) for page in (1, 99))
    assert f"of {len(rows) // 2} differences are more than chance" in last
    assert (first.count("by more than chance."), last.count("by more than chance.")) == (2, 0)


def test_admin_counts_the_portraits_that_go_with_a_class_portrait(admin_client, course, quiz):
    address = reverse("admin:portraits_classportrait_delete", args=[course.portraits.first().pk])
    assert "Portraits: 18" in text_of(admin_client.get(address))
    admin_client.post(address, {"post": "yes"})
    assert Portrait.objects.count() == 18


def test_another_year_is_met_at_the_same_point_of_term_or_at_its_end(get, teacher, outsider, course, quiz):
    course.starts_on = days_ago(10).date()
    course.save()
    start = course.starts_on - timedelta(days=365)
    past = Course.objects.create(title="Last year", starts_on=start, ends_on=start + timedelta(days=90))
    pupils = add_students(past, 9)
    dated_quiz(past, dict.fromkeys(pupils, 10), days_ago(368), lineage=quiz.activity.lineage)
    dated_quiz(past, dict.fromkeys(pupils, 90), days_ago(360))
    past.teachers.add(outsider)
    assert rows_of(get("comparison", second=f"end={past.pk}", download="csv")) == []

    past.teachers.add(teacher)
    for point, mean in ("same", "10%"), ("end", "50%"):
        assert "Waiting to start" in text_of(get("comparison", second=f"{point}={past.pk}"))
        run_waiting_jobs()
        rows = rows_of(get("comparison", second=f"{point}={past.pk}", download="csv"))
        theirs = {row[1]: row[4] for row in rows if row[2].startswith("Last year")}
        assert (theirs["Mean score"], theirs["<i>Fractions"]) == (mean, "10%")


def test_clusters_are_described_with_their_members_and_owe_nothing_to_sensitive_facts(get, quiz):
    page = get("clusters")
    strong, weak = (cluster for cluster, _named, _rest in page.context["clusters"])
    assert [{group for _pk, _name, group in each.members} for each in (strong, weak)] == [{"8A"}, {"8B"}]
    assert "“Mean score”" in weak.description.partition("Lower than the class in")[2]
    assert "Siblings" not in text_of(page)
    assert rows_of(get("clusters", download="csv"))[-1][:3] == ["B 7", "8B", "Cluster 2"]
    assert "Cluster 2 (8)" in text_of(get("class", split="cluster"))
