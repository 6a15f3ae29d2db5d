import pytest

from assessment.models import Question, Quiz
from assessment.queries.labels import labels_of
from assessment.queries.sheets import current_model, sheet_of
from assessment.question_types.choice import single_key
from assessment.services.questions import Draft, create_question
from assessment.services.quizzes import add_questions, create_quiz
from tests.quizzes import SETTINGS, choice, learn, make_quiz, sit, start, text_of, url

WRITTEN = {"name": "Q1", "points": 1, "stem": "Stem number 1?", "kind": "choice", "shuffle": "on"}
OPTIONS = {"option_0": "first 1", "option_1": "second 1", "right": 0}
TWO_BANDS = {"band_0": "fail", "band_1": "pass", "cut_1": 2}


def labels(quiz):
    quiz.refresh_from_db()
    return labels_of(sheet_of(quiz.version_id))


def test_a_new_quiz_is_a_draft_with_three_bands(as_teacher, course):
    page = as_teacher.post(
        url("new_quiz", course), {"title": "Fractions", "purpose": "check", "mode": "adaptive"}, follow=True
    )
    assert "Draft" in text_of(page)
    quiz = Quiz.objects.get()
    assert quiz.version.bands == ["not sufficient", "sufficient", "excellent"]
    assert quiz.activity.obstacle


def test_first_group_in_full_needs_a_group(as_teacher, course):
    page = as_teacher.post(url("new_quiz", course), {"title": "Fractions", "mode": "pilot_first"})
    assert "Choose the group that goes first" in text_of(page)


def test_a_question_written_in_a_quiz_joins_it_and_the_bank(as_teacher, course):
    quiz = create_quiz(course, title="New")
    sent = WRITTEN | {"option_1": "a", "option_4": "b", "right": 4, "points": 2.5, "new_topics": "Sums; Signs"}
    as_teacher.post(f"{url('new_question', course)}?quiz={quiz.pk}", sent)
    question = Question.objects.get()
    assert (question.key.version.content, question.key.data) == (
        {"options": ["a", "b"], "shuffle": True},
        single_key(1, 2),
    )
    assert "2.5 points · Signs, Sums" in text_of(as_teacher.get(url("bank", course)))
    assert labels(quiz) == ["Q1"]
    assert Quiz.objects.get().activity.obstacle == ""


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"right": []}, "Mark the right option"),
        ({"right": 3}, "marked as right is empty"),
        ({"option_1": ""}, "at least two options"),
        ({"option_1": "first 1"}, "Two options are the same"),
        ({"points": 0}, "greater than or equal to"),
    ],
)
def test_a_faulty_question_is_explained_and_not_lost(as_teacher, course, change, message):
    page = text_of(as_teacher.post(url("new_question", course), WRITTEN | OPTIONS | change))
    assert message in page
    assert "Stem number 1?" in page
    assert not Question.objects.exists()


def test_previewing_and_switching_type_keep_the_text_and_save_nothing(as_teacher, course):
    sent = WRITTEN | OPTIONS | {"stem": "Is $x^2$ <script>even</script>?"}
    preview = as_teacher.post(url("new_question", course), sent | {"preview": ""}).content.decode()
    assert "<msup>" in preview
    assert "<script>even" not in preview
    switched = text_of(as_teacher.post(url("new_question", course), sent | {"switch": "typed"}))
    assert "Accepted answers" in switched
    assert "Is $x^2$" in switched
    assert not Question.objects.exists()


@pytest.mark.parametrize(("results", "keeps_model"), [("keep", True), ("drop", False)])
def test_editing_a_question_with_results_asks_what_they_now_mean(
    as_teacher, course, adaptive_quiz, results, keeps_model
):
    question, sent = course.questions.get(name="Q1"), WRITTEN | OPTIONS | {"stem": "Changed"}
    assert "This question has results" in text_of(as_teacher.post(url("edit_question", question), sent))
    assert question.versions.count() == 1
    as_teacher.post(url("edit_question", question), sent | {"results": results})
    learn(adaptive_quiz)
    assert sheet_of(adaptive_quiz.version_id).items[0].summary == "Changed"
    assert bool(current_model(adaptive_quiz)) == keeps_model


def test_new_feedback_makes_a_new_key_but_not_new_content(as_teacher, course, student, quiz):
    sit(quiz, student)
    question = course.questions.get(name="Q1")
    as_teacher.post(url("edit_question", question), WRITTEN | OPTIONS | {"feedback": "Better"})
    assert (question.versions.count(), question.key.version.keys.count()) == (1, 2)


def test_questions_can_be_moved_removed_and_added_again(as_teacher, course, quiz):
    second, third = (course.questions.get(name=name).pk for name in ("Q2", "Q3"))
    as_teacher.post(url("arrange", quiz), {"up": second})
    as_teacher.post(url("arrange", quiz), {"remove": third})
    assert labels(quiz) == ["Q2", "Q1", "Q4"]
    assert [line.label for line in as_teacher.get(url("pick", quiz)).context["lines"]] == ["Q3"]
    as_teacher.post(url("pick", quiz), {"questions": [third]})
    assert labels(quiz) == ["Q2", "Q1", "Q4", "Q3"]


def test_another_courses_question_cannot_be_added(as_teacher, outsider, quiz):
    foreign = create_question(outsider.courses_taught.get(), choice(9))
    as_teacher.post(url("pick", quiz), {"questions": [foreign.pk]})
    assert len(labels(quiz)) == 4


def test_an_assigned_quiz_cannot_be_made_impossible_to_take(as_teacher, course):
    quiz, untyped = make_quiz(course, 1), create_question(course, Draft("Column"))
    for route, sent in (
        ("pick", {"questions": [untyped.pk]}),
        ("arrange", {"remove": course.questions.get(name="Q1").pk}),
    ):
        assert "Make it a draft again first" in text_of(as_teacher.post(url(route, quiz), sent, follow=True))
    assert labels(quiz) == ["Q1"]


def test_questions_with_one_name_get_different_columns(course, quiz):
    add_questions(quiz, [create_question(course, choice(1, name="q1"))])
    assert labels(quiz)[-1] == "q1 (2)"


def test_the_bank_is_searched_by_words_and_topic(as_teacher, course, quiz):
    def found(**query):
        return [line.label for line in as_teacher.get(url("bank", course), query).context["lines"]]

    assert found(search="NUMBER 3") == ["Q3"]
    assert found(topic=course.topics.get(name="Even").pk) == ["Q2", "Q4"]


def test_bands_are_renamed_and_sorted_by_their_cuts(as_teacher, quiz):
    as_teacher.post(
        url("settings", quiz), SETTINGS | {"band_0": "C", "band_1": "A", "cut_1": 4, "band_3": "B", "cut_3": 2}
    )
    quiz.refresh_from_db()
    assert [(band.name, band.cut) for band in sheet_of(quiz.version_id).bands] == [("C", 0), ("B", 2), ("A", 4)]
    assert quiz.activity.title == "Renamed"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cut_1": 5}, "above 4"),
        ({"cut_1": 0}, "must be above 0"),
        ({"cut_1": ""}, "each with a name and its cut score"),
        ({"cut_1": "nan"}, "a number as its cut score"),
        ({"band_1": "Fail"}, "the same name"),
    ],
)
def test_impossible_bands_are_refused(as_teacher, quiz, change, message):
    assert message in text_of(as_teacher.post(url("settings", quiz), SETTINGS | TWO_BANDS | change))
    assert Quiz.objects.get().version_id == quiz.version_id


def test_asking_for_more_agreement_relearns_a_longer_quiz(as_teacher, adaptive_quiz):
    before = adaptive_quiz.model.comparison["methods"]["adaptive"]["questions"]
    same_bands = {f"band_{at}": name for at, name in enumerate(adaptive_quiz.version.bands)} | {
        "cut_1": 50,
        "cut_2": 80,
    }
    as_teacher.post(
        url("settings", adaptive_quiz), SETTINGS | same_bands | {"unit": "percent", "agreement_percent": 99}
    )
    learn(adaptive_quiz)
    assert adaptive_quiz.model.comparison["methods"]["adaptive"]["questions"] > before


def test_only_what_has_no_results_is_deleted_for_good(as_teacher, course, student, quiz):
    attempt, question = start(quiz, student), course.questions.get(name="Q1")
    assert "cannot be deleted" in text_of(as_teacher.post(url("delete_question", question), follow=True))
    attempt.delete()
    as_teacher.post(url("delete_quiz", quiz))
    as_teacher.post(url("delete_question", question))
    assert (course.activities.count(), course.questions.count()) == (0, 3)


def test_a_whole_course_can_be_deleted_despite_its_pinned_versions(course, student, adaptive_quiz):
    sit(adaptive_quiz, student)
    course.delete()
    assert not Question.objects.exists()
