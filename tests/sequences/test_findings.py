import pytest

from eduadapt.courses.models import Assignment, Enrolment, Group
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from sequences.experiments import TrialError
from sequences.models import Analysis, ImportedScore, Trait
from sequences.queries.participants import participants_of
from sequences.queries.pooling import pool_of
from sequences.services.allocating import hand_out, override
from sequences.services.next_class import start_in_course
from tests.findings import add_class, analysed, by_style, second_is_best, simulate_class
from tests.quizzes import text_of
from tests.studies import make_study, url


@pytest.fixture
def study(course, client, teacher):
    client.force_login(teacher)
    return make_study(course, assigned=False)


def page(client, study, method="evidence"):
    return text_of(client.get(url("findings", study), {"method": method}))


def choose_for_first(study):
    student = participants_of(study)[0]
    override(student, study.handouts.exclude(pk=student.allocation.handout.pk).get())
    return student


def test_without_posttests_the_page_says_how_findings_come(client, study):
    simulate_class(study, "A", 4, lambda code, style: None)
    assert analysed(study) is None
    assert "No findings yet" in page(client, study)


def test_a_clear_winner_is_named_with_its_order_and_range(client, study):
    simulate_class(study, "A", 40, second_is_best)
    lead = analysed(study).evidence.gains[0]
    text = page(client, study)
    assert "C2 is best for everyone Inference → Vocabulary → Main idea" in text
    assert lead.low < 7.5 < lead.high
    assert f"+{lead.gain:.1f} range +{lead.low:.1f} to +{lead.high:.1f}" in text
    assert "Uneven" not in text


def test_a_few_students_are_too_early_to_tell(client, study):
    simulate_class(study, "A", 6, lambda code, style: 5)
    more = analysed(study).evidence.more_students
    assert f"Too early to tell: about {more} more students needed" in page(client, study)


def test_a_trait_that_matters_is_named_with_what_one_handout_gives_up(client, study):
    simulate_class(study, "A", 60, by_style)
    one, two = analysed(study).evidence.best_sets
    text = page(client, study)
    assert "It depends on Style Pictures: C1" in text
    assert "Words: C2" in text
    assert one.given_up > 5
    assert f"1 Use {one.handouts[0]} {one.gain:+.1f} {one.given_up:.1f} 2 Use C1, C2 {two.gain:+.1f} 0.0" in text


def test_a_single_handout_is_not_called_the_best(client, course, teacher):
    client.force_login(teacher)
    study = make_study(course, [(1, 2, 3)], assigned=False)
    simulate_class(study, "A", 12, second_is_best)
    analysed(study)
    assert "There is nothing to compare" in page(client, study)


def test_the_papers_tree_is_drawn_tabled_and_checked_against_noise(client, study):
    simulate_class(study, "A", 40, lambda code, style: by_style(code, style) * 2 - 25)
    analysed(study)
    response = client.get(url("findings", study), {"method": "gain-ratio"})
    assert b"tree-drawing" in response.content
    for words in ("does better than luck", "Shuffled, on average", "Style?", "2 handouts are enough", "Use C1, C2"):
        assert words in text_of(response)
    rows = client.get(url("decision_table", study)).content.decode("utf-8-sig").splitlines()
    assert [row.rsplit(",", 1)[0] for row in rows] == ["Style,Handouts", "Pictures,C1", "Words,C2"]


def test_with_no_one_improved_there_is_no_tree(client, study):
    simulate_class(study, "A", 6, lambda code, style: -25)
    analysed(study)
    assert "No tree can be grown" in page(client, study, "gain-ratio")
    assert client.get(url("decision_table", study)).status_code == 404


def test_uneven_missing_posttests_are_counted_and_flagged(client, study):
    simulate_class(study, "A", 60, lambda code, style: None if (code, style) == ("C1", "Words") else 5)
    missing = analysed(study).attrition.handouts[0].missing
    text = page(client, study)
    assert missing > 5
    assert "Missing posttests Uneven" in text
    assert f"C130{missing}" in text.replace(" ", "")


def test_each_group_of_each_course_is_a_class_and_a_student_counts_once(study, outsider):
    first = simulate_class(study, "A", 4, second_is_best)
    simulate_class(study, "B", 4, second_is_best)
    copy = start_in_course(study, outsider.courses_taught.get())
    simulate_class(copy, "A", 4, second_is_best)
    before = pool_of(study.series)
    assert (len(before.trial), before.counts["courses"], before.counts["classes"]) == (12, 2, 3)

    again = first[0].learner
    Enrolment.objects.create(course=copy.activity.course, learner=again, group=copy.activity.course.groups.get())
    assert len(hand_out(copy)) == 1
    ImportedScore.objects.create(study=copy, learner=again, stage="posttest", percent=100)
    assert list(pool_of(study.series).trial.posttest) == list(before.trial.posttest)


def test_regrouping_students_by_handout_does_not_change_their_class(study, course):
    for allocation in simulate_class(study, "A", 6, second_is_best):
        table, _is_new = Group.objects.get_or_create(course=course, name=allocation.handout.code)
        course.enrolments.filter(learner=allocation.learner_id).update(group=table)
    assert pool_of(study.series).counts["classes"] == 1


def test_a_teacher_sees_no_individual_of_a_course_that_they_do_not_teach(client, study, teacher, outsider):
    simulate_class(study, "Ours", 12, lambda code, style: 20)
    copy = start_in_course(study, outsider.courses_taught.get())
    theirs = simulate_class(copy, "Theirs", 12, lambda code, style: 20)
    Trait.objects.filter(studies=copy).update(levels=["Pictures", "Words", "Rare"])
    own, other = choose_for_first(study), choose_for_first(copy)
    rare = next(each for each in theirs if each.learner != other.learner)
    copy.traits.get().values.create(learner=rare.learner, level="Rare")
    analysed(study)

    def everything():
        pages = [client.get(url(name, study)) for name in ("rule", "teaching_groups", "decision_table")]
        return " ".join([page(client, study), page(client, study, "gain-ratio"), *map(text_of, pages)])

    text = everything()
    assert f"{own.name}: C" in text
    assert "1 student in another course" in text
    assert "Theirs" not in text
    assert "Rare" not in text
    assert "1 group of fewer than five students is hidden" in text
    copy.activity.course.teachers.add(teacher)
    assert "Rare" in everything()


def test_a_sensitive_trait_that_the_study_does_not_use_feeds_nothing(study, course):
    Trait.objects.create(course=course, name="Gender", levels=["Female", "Male"], is_sensitive=True)
    simulate_class(study, "A", 4, second_is_best)
    assert list(pool_of(study.series).trial.traits) == ["Style"]


def test_the_page_shows_progress_and_then_a_failure_beside_the_last_findings(client, study, monkeypatch):
    def refuse(trial, progress):
        raise TrialError("These scores cannot be compared.")

    simulate_class(study, "A", 20, second_is_best)
    analysed(study)
    assert "Waiting to start" in text_of(client.post(url("analyse_again", study), follow=True))
    monkeypatch.setattr("sequences.tasks.analysing.analyse", refuse)
    run_waiting_jobs()
    text = page(client, study)
    assert "This could not be finished. These scores cannot be compared." in text
    assert "C2 is best for everyone" in text


def test_findings_go_when_their_results_have_gone(study):
    simulate_class(study, "A", 4, second_is_best)
    analysed(study)
    study.scores.all().delete()
    analysed(study)
    assert not Analysis.objects.exists()
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}


@pytest.mark.parametrize("name", ["findings", "rule", "teaching_groups"])
def test_more_students_take_no_more_queries(client, study, name, django_assert_max_num_queries):
    simulate_class(study, "A", 4, second_is_best)
    analysed(study)
    Assignment.objects.create(activity=study.activity, group=add_class(study, "Small", 2)[0])
    hand_out(study)
    with django_assert_max_num_queries(40) as few:
        client.get(url(name, study))
    limit = len(few)
    Assignment.objects.create(activity=study.activity, group=add_class(study, "B", 30)[0])
    hand_out(study)
    with django_assert_max_num_queries(limit):
        client.get(url(name, study))
