"""Train a library's learner models."""

from dataclasses import asdict, dataclass
from uuid import UUID, uuid4

from django.db.models import Max

from eduadapt import registry
from eduadapt.jobs.running import Run
from feedback.difficulty import Documents, Model, Network, Ratings
from feedback.difficulty.comparison import FEWEST_RATINGS, compare
from feedback.difficulty.network_training import train_networks
from feedback.difficulty.privacy import train_for_class
from feedback.models import (
    Accuracy,
    Difficulty,
    LearnerNetwork,
    Library,
    Rating,
    TopicSet,
)
from feedback.queries.learnt import learnt_about, rows_in
from feedback.queries.ratings import current_ratings
from feedback.tasks.libraries import library_of, lock


def train_learners(run: Run) -> None:
    if not (library := library_of(run)):
        return
    learnt = learnt_about(library)
    if learnt.topic_set_id is None:
        return  # The first training is still to come.
    learners = Learners.trained(library, learnt.documents)
    with run.publishing():
        lock(library)
        # Topics that were switched meanwhile brought learner models of their own.
        if topic_set := TopicSet.objects.filter(pk=learnt.topic_set_id).first():
            learners.store(topic_set)
        # Here rather than at each rating, so that a class's ratings share one refresh of its portraits.
        if library.course_id:
            registry.announce_facts(library.course_id)


@dataclass(frozen=True)
class Learners:
    model: Model
    networks: dict[UUID, Network]
    accuracy: dict[str, object]
    last_rating: int | None

    @classmethod
    def trained(cls, library: Library, documents: Documents) -> "Learners":
        last_rating = last_rating_in(library)
        standing = current_ratings().filter(document__in=library.documents.values("pk")).order_by("pk")
        rated = list(standing.values_list("learner", "document", "stars", "at"))
        numbers: dict[UUID, int] = {}
        ratings = Ratings.of(
            (numbers.setdefault(learner, len(numbers)), row, stars, at.timestamp())
            for (learner, _, stars, at), row in zip(rated, rows_in(documents, (each[1] for each in rated)), strict=True)
            if row >= 0 and stars
        )
        networks = train_networks(documents, ratings) if library.method == Library.Method.NETWORK else {}
        comparison = compare(documents, ratings)
        return cls(
            train_for_class(documents, ratings),
            {learner: networks[number] for learner, number in numbers.items() if number in networks},
            {
                "ratings": len(ratings),
                "raters": len(numbers),
                "needed": FEWEST_RATINGS,
                "comparison": comparison and asdict(comparison),
            },
            last_rating,
        )

    def store(self, topic_set: TopicSet) -> None:
        Difficulty.objects.filter(topic_set=topic_set).update(version=uuid4(), arrays=self.model.to_bytes())
        Accuracy.objects.update_or_create(topic_set=topic_set, defaults=self.accuracy)
        topic_set.networks.all().delete()
        # A learner may have been erased meanwhile.
        raters = Rating.objects.filter(document__library=topic_set.library_id).values_list("learner", flat=True)
        LearnerNetwork.objects.bulk_create(
            LearnerNetwork(topic_set=topic_set, learner_id=learner, weights=self.networks[learner].to_json())
            for learner in (self.networks.keys() & set(raters.distinct()) if self.networks else ())
        )


def last_rating_in(library: Library) -> int | None:
    last: int | None = Rating.objects.filter(document__library=library).aggregate(last=Max("pk"))["last"]
    return last
