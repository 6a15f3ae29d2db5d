from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from benchmarks.floor.models import Answer, Attempt, Question

QUESTIONS = 20


@login_required
def attempt(request: HttpRequest, attempt_id: int) -> HttpResponse:
    """An answer is eight statements: four reads, and an insert and an update between BEGIN and COMMIT."""
    attempt = get_object_or_404(Attempt, pk=attempt_id, user=request.user.pk)
    numbers = [(attempt.position + step) % QUESTIONS + 1 for step in (0, 1)]
    questions = Question.objects.in_bulk(numbers)
    shown = questions[numbers[0]]
    if request.method == "POST":
        option = int(request.POST["answer"])
        attempt.position, attempt.score = attempt.position + 1, attempt.score + (option == shown.key)
        with transaction.atomic():
            Answer.objects.create(attempt=attempt, question=shown, option=option)
            attempt.save(update_fields=["position", "score"])
        shown = questions[numbers[1]]
    return render(request, "floor.html", {"attempt": attempt, "question": shown})


urlpatterns = [path("attempts/<int:attempt_id>/", attempt)]
