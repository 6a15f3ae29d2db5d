import pytest

from eduadapt.courses.models import Assignment, Course
from sequences.models import Allocation, PublishedRule, Study
from sequences.services.allocating import hand_out
from sequences.services.next_class import start_in_course
from sequences.services.ready_made import add_ready_made
from sequences.services.studies import set_handouts
from tests.findings import add_class, analysed, by_style, second_is_best, simulate_class
from tests.quizzes import text_of
from tests.studies import make_study, url

How = Allocation.How


@pytest.fixture
def study(course, client, teacher):
    """Pictures should have C1, and Words C2."""
    client.force_login(teacher)
    study = make_study(course, assigned=False)
    simulate_class(study, "First", 40, lambda code, style: by_style(code, style) * 2 - 25)
    analysed(study)
    return study


def publish(client, study, choice="evidence:C1,C2", explores=True):
    data = {"choice": choice} | ({"explores": "on"} if explores else {})
    return text_of(client.post(url("rule", study), data, follow=True))


def start_next(client, study):
    """Return the new students' styles and allocations."""
    group, styles = add_class(study, "Next", 10)
    client.post(url("start_groups", study), {"groups": [group.pk]})
    allocations = [(styles[each.learner_id], each) for each in study.allocations.filter(group=group)]
    assert len(allocations) == 10
    return allocations


def test_by_default_a_rule_keeps_every_handout_and_explores(client, study):
    form = client.get(url("rule", study)).context["form"]
    assert form["explores"].value() is True
    assert "The rule in force" in publish(client, study, form.fields["choice"].choices[0][0])
    for style, allocation in start_next(client, study):
        assert allocation.how == How.EXPLORING
        assert 0.8 < allocation.chances["C1" if style == "Pictures" else "C2"] < 1
    assert analysed(study).not_randomised == 0


@pytest.mark.parametrize("method", ["evidence", "gain-ratio"])
def test_a_fixed_rule_gives_each_their_handout_and_they_count_as_not_randomised(client, study, method):
    publish(client, study, f"{method}:C1,C2", explores=False)
    given = {(style, each.handout.code, each.how) for style, each in start_next(client, study)}
    assert given == {("Pictures", "C1", How.RULE), ("Words", "C2", How.RULE)}
    assert analysed(study).not_randomised == 10


def test_a_set_of_one_leaves_nothing_to_explore(client, study):
    (code,) = analysed(study).evidence.best_sets[0].handouts
    assert "It does not explore" in publish(client, study, f"evidence:{code}")
    assert {(each.handout.code, each.how) for _style, each in start_next(client, study)} == {(code, How.RULE)}


def test_a_set_that_is_not_on_offer_is_refused(client, study):
    assert "Choose again" in publish(client, study, "evidence:C9")
    assert not PublishedRule.objects.exists()


def test_withdrawing_goes_back_to_random_and_changes_no_handout(client, study):
    held = list(study.allocations.all())
    publish(client, study)
    client.post(url("withdraw_rule", study))
    assert list(study.allocations.all()) == held
    assert {each.how for _style, each in start_next(client, study)} == {How.RANDOM}


@pytest.mark.parametrize("explores", [True, False])
def test_only_a_rule_that_explores_follows_new_results(client, course, teacher, explores):
    client.force_login(teacher)
    study = make_study(course, assigned=False)
    simulate_class(study, "First", 4, lambda code, style: 10 if code == "C1" else 5)
    analysed(study)
    publish(client, study, explores=explores)
    before = PublishedRule.objects.get().rule
    simulate_class(study, "Second", 60, second_is_best)
    rule = analysed(study).evidence.rule
    assert PublishedRule.objects.get().rule == (rule.to_json() if explores else before)
    assert not explores or rule.chances_for({})["C2"] > 0.9


def test_a_copy_in_another_course_has_the_questionnaire_the_traits_and_the_rule(client, study, course, teacher):
    study.questionnaire = add_ready_made(course, "traits").activity
    study.save()
    study.traits.add(course.traits.get(name="Learning style"))
    publish(client, study, explores=False)
    later = Course.objects.create(title="Next year")
    later.teachers.add(teacher)
    for _click in range(2):
        client.post(url("start_course", study), {"course": later.pk})
    copy = Study.objects.get(activity__course=later, series=study.series)
    assert copy.questionnaire.course == later
    assert [(each.name, each.source) for each in copy.traits.all()] == [
        ("Learning style", copy.questionnaire),
        ("Style", None),
    ]
    _group, styles = add_class(copy, "Next", 4)
    assert {(styles[each.learner_id], each.handout.code) for each in hand_out(copy)} == {
        ("Pictures", "C1"),
        ("Words", "C2"),
    }


def test_a_copy_with_other_orders_and_no_traits_still_gets_handouts(client, study, teacher):
    publish(client, study)
    later = Course.objects.create(title="Next year")
    later.teachers.add(teacher)
    copy = start_in_course(study, later)
    add_class(copy, "Next", 4)
    copy.traits.clear()
    assert "does not collect, so it must do without them: Style" in text_of(client.get(url("rule", copy)))
    set_handouts(copy, [(2, 1, 3), (2, 3, 1)])
    assert "none of the rule's handouts" in text_of(client.get(url("rule", copy)))
    assert {(each.handout.code, each.how) for each in hand_out(copy)} == {("C3", How.RANDOM), ("C4", How.RANDOM)}


def test_a_study_cannot_go_to_another_teachers_course_or_group(client, study, outsider):
    theirs = outsider.courses_taught.get()
    client.post(url("start_course", study), {"course": theirs.pk})
    client.post(url("start_groups", study), {"groups": [theirs.groups.create(name="9Z").pk]})
    assert not theirs.activities.exists()
    assert Assignment.objects.count() == 1


def test_teaching_groups_list_one_class_by_handout_without_traits_or_leavers(client, study, course):
    publish(client, study, explores=False)
    group = start_next(client, study)[0][1].group
    course.enrolments.filter(learner__name="Next pupil 009").update(status="withdrawn")
    text = text_of(client.get(url("teaching_groups", study), {"group": group.pk}))
    first, second = text.split("C2 4 students")
    assert "C1 5 students Main idea → Vocabulary → Inference Next pupil 000" in first
    assert "Next pupil 001" in second
    assert not any(word in text for word in ("First", "Pictures", "009"))
