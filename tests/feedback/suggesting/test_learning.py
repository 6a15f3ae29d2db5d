import numpy as np
import pytest
from django.template.defaultfilters import floatformat
from django.utils import timezone

from eduadapt.accounts.services.users import learner_of
from eduadapt.courses.models import Course
from eduadapt.courses.services.copying import copy_course
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from feedback.models import BackgroundCorpus, LearnerNetwork, Library, Rating, Tag, TopicSet
from feedback.queries.access import library_for
from feedback.queries.fit import fit_for
from feedback.queries.interests import chosen_topics
from feedback.queries.learnt import PLACE, TRAIN_LEARNERS, TRAIN_TOPICS, learnt_about
from feedback.services import copying, learning
from feedback.services.documents import copy_document, take_back
from feedback.services.libraries import shelf_of
from feedback.services.ratings import rate
from feedback.services.reading_lists import add_to_list, create_list
from feedback.services.suggestions import choose_interests
from feedback.tasks import placing
from feedback.tasks import topics as tasks
from tests.cast import enrol
from tests.reading import add_text, rate_as, url

DIARY = "My divorce lawyer rang about the custody hearing, and my therapist spoke of the divorce."


def vocabulary(library):
    return tasks.topic_model(learnt_about(library).topic_set_id).vocabulary


def waiting():
    return set(Job.objects.filter(state=Job.State.WAITING).values_list("kind", flat=True))


def during_training(monkeypatch, action):
    match = tasks.match_topics
    actions = iter([action])
    monkeypatch.setattr(tasks, "match_topics", lambda *models: (next(actions, list)(), match(*models))[1])


def test_a_new_document_is_placed_at_once_and_only_growth_retrains(trained):
    before = learnt_about(trained.library)
    new = add_text(trained.library, "New", trained.prose("economics", 20))
    run_waiting_jobs()
    learnt = learnt_about(trained.library)
    (row,) = learnt.rows([new.pk])
    assert learnt.topic_set_id == before.topic_set_id
    assert learnt.main_topics[row] == trained.topic("economics")
    assert learnt.documents.readability[row].any()

    for number in (21, 22, 23):
        add_text(trained.library, "New", trained.prose("economics", number))
    run_waiting_jobs(PLACE)
    assert waiting() == {TRAIN_TOPICS}


def test_a_large_import_is_placed_in_turns(trained, monkeypatch):
    monkeypatch.setattr(placing, "PLACED_PER_TURN", 1)
    new = [add_text(trained.library, "New", trained.prose("biology", number)).pk for number in (20, 21)]
    run_waiting_jobs(PLACE)
    assert (learnt_about(trained.library).rows(new) >= 0).all()


@pytest.mark.parametrize("leaving", ["taken back", "erased"])
def test_a_private_documents_words_are_in_a_course_only_while_it_is_shared(trained, leaving):
    library, author = trained.library, enrol(trained.library.course, "author")
    private = add_text(shelf_of(author), "Diary", DIARY)
    add_text(shelf_of(trained.reader), "Stars", trained.prose("astronomy", 20))
    learning.retrain(library)
    run_waiting_jobs()
    assert "divorce" in vocabulary(private.library)
    assert "divorce" not in vocabulary(library) + vocabulary(shelf_of(trained.reader))

    shared, _ = copy_document(private, library, shared_by=author.learner)
    learning.retrain(library)
    run_waiting_jobs()
    assert "divorce" in vocabulary(library)

    if leaving == "erased":
        author.learner.delete()
    else:
        take_back(shared, private.library)
    run_waiting_jobs()
    assert "divorce" not in vocabulary(library)


def test_retraining_keeps_ratings_names_and_interests_and_switches_the_networks(trained, monkeypatch):
    library, reader = trained.library, trained.reader
    Library.objects.filter(pk=library.pk).update(method="network")
    library.refresh_from_db()
    for subject, stars in (("biology", 1), ("economics", 5)):
        for document in trained.texts[subject][:4]:
            rate_as(reader, document, stars)
    access, before, old_number = library_for(reader, library.pk), learnt_about(library), trained.topic("astronomy")
    choose_interests(access, before, [old_number])
    assert Job.objects.get(kind=TRAIN_LEARNERS).start_at > timezone.now()
    run_waiting_jobs()

    def meanwhile():
        names = ["The sky" * (topic == old_number) for topic in range(len(before.terms))]
        TopicSet.objects.filter(library=library).update(names=names)
        rate_as(reader, trained.texts["economics"][5], 5)
        add_text(library, "Late", trained.prose("biology", 30))
        assert fit_for(library, reader.learner).learnt.topic_set_id == before.topic_set_id

    # Topics are numbered by size, so these change the numbers.
    assert old_number != 0
    for number in range(20, 30):
        add_text(library, "More", trained.prose("astronomy", number))
    during_training(monkeypatch, meanwhile)
    run_waiting_jobs()

    fit = fit_for(library, reader.learner)
    assert trained.topic("astronomy") == 0
    assert fit.learnt.labels[0] == "The sky"
    assert chosen_topics(access, fit.learnt) == [0]
    assert len(fit.learnt.documents.ids) == library.documents.count()
    assert sorted(fit.ratings.stars) == [1] * 4 + [5] * 5
    assert LearnerNetwork.objects.get().topic_set_id == fit.learnt.topic_set_id != before.topic_set_id
    assert fit.network.learnt_until == fit.ratings.times[-1]
    assert fit.label(trained.texts["biology"][6].pk).startswith("too easy")
    assert fit.label(trained.texts["economics"][6].pk).startswith("too hard for you")


def test_a_job_that_lost_its_lease_switches_nothing(trained, monkeypatch):
    before = learnt_about(trained.library).topic_set_id
    during_training(monkeypatch, lambda: Job.objects.filter(state=Job.State.RUNNING).update(tries=9))
    learning.retrain(trained.library)
    run_waiting_jobs()
    assert learnt_about(trained.library).topic_set_id == before


def test_only_published_background_in_the_librarys_language_is_used(trained):
    for word, language, is_published in (("nebula", "en", True), ("quasar", "en", False), ("pulsar", "de", True)):
        corpus = BackgroundCorpus.objects.create(name=word, language=language, is_published=is_published)
        for number in (20, 21):
            corpus.texts.create(text=f"{trained.prose('astronomy', number)} The {word} is a {word}.")
    learning.background_changed("en")
    run_waiting_jobs()
    assert {"nebula", "quasar", "pulsar"} & set(vocabulary(trained.library)) == {"nebula"}


def test_a_class_teaches_the_model_and_its_page_compares_the_methods(trained, client):
    client.force_login(trained.tutor)
    assert "too few ratings to tell" in client.get(url("model", trained.library)).text
    Rating.objects.bulk_create(
        Rating(learner=learner, document=document, stars=stars)
        for learner in [learner_of(enrol(trained.library.course, f"s{number}")) for number in range(6)]
        for subject, stars in (("biology", 2), ("economics", 4))
        for document in trained.texts[subject][:3]
    )
    client.post(url("train", trained.library))
    run_waiting_jobs()
    fit = fit_for(trained.library, None)
    main_topics = fit.learnt.documents.mixtures.argmax(axis=1)
    hard, easy = (fit.expected.ratings[main_topics == trained.topic(each)].mean() for each in ("economics", "biology"))
    assert hard > easy + 1
    page = client.get(url("model", trained.library))
    errors = page.context["accuracy"].comparison
    assert errors["shared"] < errors["mean"] / 2
    assert all(floatformat(errors[method], 2) in page.text for method in ("shared", "network", "mean"))


def test_ratings_in_one_library_set_the_level_in_another(trained):
    document = add_text(shelf_of(trained.reader), "Stars", trained.prose("astronomy", 3))
    run_waiting_jobs(PLACE)
    before = fit_for(trained.library, trained.reader.learner).stars
    rate_as(trained.reader, document, 5)
    assert np.all(fit_for(trained.library, trained.reader.learner).stars > before + 0.2)


def test_no_estimate_shows_how_a_few_classmates_rated_a_text_or_a_topic(trained):
    library, biology = trained.library, trained.texts["biology"]
    learners = [learner_of(enrol(library.course, f"s{number}")) for number in range(6)]
    Rating.objects.bulk_create(
        Rating(learner=each, document=text, stars=3) for each in learners for text in biology[:3]
    )

    def seen_after(document, stars, raters):
        """How far it lies from a like text that nobody has rated, and how sure that is."""
        for learner in learners[:raters]:
            rate(learner, document, stars)
        run_waiting_jobs()
        fit = fit_for(library, trained.reader.learner)
        row, other = fit.learnt.rows([document.pk, biology[6].pk])
        return fit.expected.concepts[row] - fit.expected.concepts[other], fit.expected.doubt[row] / fit.expected.doubt[
            other
        ]

    for document in (biology[5], trained.texts["economics"][5]):
        assert seen_after(document, 5, raters=5) == pytest.approx(seen_after(document, 1, raters=5), abs=0.05)
    fit = fit_for(library, trained.reader.learner)
    (row,) = fit.learnt.rows([biology[5].pk])
    assert fit.expected.best_guesses[row] < fit.expected.ratings[row] - 0.3
    assert seen_after(biology[5], 5, raters=6)[0] > 0.5


def test_erasing_someone_who_only_rated_keeps_the_topics(trained):
    rater = enrol(trained.library.course, "rater")
    Rating.objects.create(learner=learner_of(rater), document=trained.texts["biology"][0], stars=5)
    learner_of(rater).delete()
    assert waiting() == {TRAIN_LEARNERS}


def test_a_library_with_no_english_in_it_takes_the_language_of_its_texts(trained):
    shelf = shelf_of(trained.reader)
    cells = add_text(
        shelf, "Zellen", "Die Zellen sind sehr klein. Sie haben eine Hülle, und in der Mitte ist ein Kern."
    )
    run_waiting_jobs()
    shelf.refresh_from_db()
    assert shelf.language == "de"
    assert "zelle" in vocabulary(shelf)
    assert "und" not in vocabulary(shelf)
    assert not fit_for(shelf, trained.reader.learner).label(cells.pk).startswith("too hard")

    Library.objects.filter(pk=shelf.pk).update(language="en")
    add_text(shelf, "Cells", "Cells are very small. They have a skin, and in the middle there is a nucleus.")
    run_waiting_jobs()
    shelf.refresh_from_db()
    assert shelf.language == "en"


def test_the_worker_copies_most_of_a_large_library(trained, monkeypatch):
    monkeypatch.setattr(copying, "COPIED_AT_ONCE", 15)
    source, last = trained.library, trained.texts["astronomy"][-1]
    Tag.objects.create(document=trained.texts["astronomy"][0], name="Sky")
    add_to_list(create_list(source.course, "Week 1"), [last])
    TopicSet.objects.filter(library=source).update(names=["One", "Two", "Three"])
    copy = copy_course(trained.tutor, source.course, Course(title="Next year")).library
    assert copy.documents.count() == 16
    assert copy.documents.get(listings__isnull=False).title == last.title
    assert not {TRAIN_TOPICS, PLACE} & waiting()
    run_waiting_jobs()
    assert sorted(copy.documents.values_list("title")) == sorted(source.documents.values_list("title"))
    assert copy.documents.get(tags__name="Sky").title == "astronomy 0"
    assert sorted(learnt_about(copy).names) == ["One", "Three", "Two"]
