from django.conf import settings
from django.db import models


class Question(models.Model):
    stem = models.TextField()
    options = models.JSONField()
    key = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return self.stem


class Attempt(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE)
    position = models.PositiveIntegerField(default=0)
    score = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Attempt {self.pk}"


class Answer(models.Model):
    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE)
    question = models.ForeignKey(Question, on_delete=models.CASCADE)
    option = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"Answer {self.pk}"
