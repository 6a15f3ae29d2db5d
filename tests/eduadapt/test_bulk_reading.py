from assessment.models import Attempt
from eduadapt.bulk_reading import read_instances, read_values
from tests.quizzes import make_quiz, sit


def test_whole_columns_read_as_the_orm_reads_them(course, student, classmate):
    quiz = make_quiz(course, 2)
    sit(quiz, student)
    sit(quiz, classmate)
    attempts, names = Attempt.objects.order_by("pk"), [field.attname for field in Attempt._meta.fields]
    assert list(read_values(attempts, *names, "learner__name")) == list(attempts.values_list(*names, "learner__name"))
    assert list(read_values(attempts.none(), "points")) == list(read_values(attempts.filter(steps=9), "points")) == []

    first, second = read_instances(attempts, "blanks")
    first.blanks.append(0)
    assert (first, second.blanks) == (attempts[0], [])
    assert second.points == attempts[1].points
