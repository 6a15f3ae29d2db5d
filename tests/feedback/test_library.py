import gzip
import json

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from eduadapt import limits
from eduadapt.accounts.models import User
from eduadapt.courses.models import Enrolment, Topic
from eduadapt.courses.queries.resets import may_reset
from eduadapt.courses.services.students import merge
from eduadapt.jobs.running import run_waiting_jobs
from feedback.models import Batch, Document, Rating
from feedback.queries.batches import READ_FEW, READ_MANY, explain
from feedback.queries.ratings import current_ratings
from feedback.queries.search import search
from feedback.services.documents import edit_document
from feedback.services.libraries import shelf_of
from feedback.services.ontologies import stage_ontology
from feedback.tasks import batches
from feedback.texts.problems import Problem
from tests.documents import BODY, PLAIN, TITLE, bookmarks
from tests.reading import TEXTS, add_text, fill, make_library, rate_as, url


@pytest.fixture
def library(course):
    return make_library(course)


@pytest.fixture
def cells(library):
    return library.documents.get(title="Cells")


def titles(library, typed, **options):
    return [Document.objects.get(pk=each).title for each in search(library, typed, **options)]


def upload_lines(client, library, texts, **more):
    lines = "\n".join(json.dumps({"text": each}) for each in texts)
    file = SimpleUploadedFile("many.jsonl.gz", gzip.compress(lines.encode()))
    client.post(url("add", library), {"way": "files", "files": file, **more})
    return Batch.objects.get()


def test_a_rating_can_be_changed_and_withdrawn_and_its_history_stays(client, student, cells):
    client.force_login(student)
    counted = []
    for sent in ({"stars": 2}, {"stars": 2}, {"stars": 5}, {"stars": 6}, {}, {"stars": ""}):
        client.post(url("rate", cells), sent)
        counted.append([each.stars for each in current_ratings()])
    assert counted == [[2], [2], [5], [5], [5], []]
    assert [each.stars for each in Rating.objects.order_by("pk")] == [2, 5, None]


def test_rating_returns_to_the_same_place_and_never_to_another_site(client, student, cells):
    client.force_login(student)
    place = f"#rating-{cells.pk}"
    assert client.post(url("rate", cells), {"stars": 3, "next": "/list?page=2"}).url == f"/list?page=2{place}"
    assert client.post(url("rate", cells), {"stars": 3, "next": "//example.org"}).url == url("document", cells) + place
    assert (
        'value="4" aria-pressed="true"'
        in client.post(url("rate", cells), {"stars": 4}, headers={"HX-Request": "true"}).text
    )
    assert client.get(url("rate", cells), {"stars": 1}).status_code == 405


def test_search_finds_word_forms_ranks_titles_first_and_follows_changes(library, cells, student):
    add_text(shelf_of(student), "Private cells", "My own notes on cells.")
    assert titles(library, "CELL") == ["Cells", "Genes"]
    assert titles(library, "cells inherited") == ["Genes"]
    edit_document(cells, title="Building blocks", tags=[])
    assert titles(library, "block") == ["Building blocks"]
    cells.delete()
    assert titles(library, "cell") == ["Genes"]


def test_whatever_is_typed_into_the_search_box_stays_text(client, student, library):
    for typed in (
        '"price',
        "price*",
        "-price",
        "price')",
        "(price:*)",
        "price & | !",
        "price\0",
        "^price %",
        "price\\",
    ):
        assert titles(library, typed) == ["Markets"], typed
    assert titles(library, "title:price") == titles(library, "price NEAR cells") == titles(library, '"*') == []
    client.force_login(student)
    assert "<b>" not in client.get(url("library", library), {"search": "<b>", "tag": "<b>\0"}).text


def test_in_another_language_a_word_finds_its_longer_forms(library):
    library.language = "sl"
    add_text(library, "Živali", "Ob ribnikih živijo žabe.")
    assert titles(library, "žab ribnik") == ["Živali"]


def test_the_list_filters_by_tag_and_rating_in_a_fixed_number_of_queries(client, student, library, cells):
    client.force_login(student)
    rate_as(student, cells, 3)
    edit_document(cells, title="Cells", tags=["life"])
    for chosen in ({"tag": "life"}, {"show": "rated"}, {"search": "genes", "tag": "life"}):
        page = client.get(url("library", library), chosen).text
        assert [title for title in TEXTS if f">{title}</a>" in page] == ["Cells"]
    with CaptureQueriesContext(connection) as few:
        client.get(url("library", library))
    expected = len(few)
    fill(library, {f"Note {at}": f"This is note number {at}." for at in range(6)})
    with CaptureQueriesContext(connection) as many:
        client.get(url("library", library))
    assert len(many) == expected


def test_pasted_text_stays_text_takes_the_topics_spelling_and_is_added_once(client, teacher, library):
    Topic.objects.create(course=library.course, name="<i>Tides")
    client.force_login(teacher)
    assert "<i>" not in client.get(url("add", library)).text
    text = f'{BODY}\n\n<img src="https://example.org/x.png"><script>run()</script>'
    pasted = {"way": "paste", "title": "<b>Sea", "text": text, "tags": "<I>tides, sea, Sea"}
    page = client.post(url("add", library), pasted, follow=True).text
    assert "&lt;script&gt;run()" in page
    assert not any(each in page for each in ("<b>", "<i>", '<img src="https'))
    assert {tag.name.lower() for tag in Document.objects.get(title="<b>Sea").tags.all()} == {"<i>tides", "sea"}
    assert "#&lt;i&gt;Tides" in page
    assert "already has this" in client.post(url("add", library), pasted | {"title": "Again"}, follow=True).text
    assert "not a link to a web page" in client.post(url("add", library), pasted | {"address": "javascript:run()"}).text
    assert library.documents.count() == 4


def test_a_batch_goes_on_after_a_crash_without_repeating_itself(
    client, teacher, library, monkeypatch, django_capture_on_commit_callbacks
):
    client.force_login(teacher)
    batch = upload_lines(client, library, ["One thing.", "", TEXTS["Cells"], "Two things.", "One thing!"], tags="new")
    crashes = iter([None, RuntimeError()])

    def pause(seconds):
        if crash := next(crashes, None):
            raise crash

    monkeypatch.setattr(batches, "WRITTEN_AT_ONCE", 2)
    monkeypatch.setattr(batches.time, "sleep", pause)
    with django_capture_on_commit_callbacks(execute=True):
        run_waiting_jobs(READ_MANY)
    assert [item.state for item in batch.items.all()] == ["added", "failed", "duplicate", "added", "duplicate"]
    assert library.documents.filter(tags__name="new").count() == 2
    assert not default_storage.exists(batch.files[0][1])
    monkeypatch.setattr("feedback.services.batches.REMOVED_AT_ONCE", 1)
    client.post(url("undo_batch", batch))
    assert {each.title for each in library.documents.all()} == set(TEXTS)


def test_a_batch_stops_at_its_limit_and_says_so(client, teacher, library, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BATCH_DOCUMENTS", 2)
    client.force_login(teacher)
    batch = upload_lines(client, library, ["One.", "Two.", "Three.", "Four."])
    run_waiting_jobs(READ_MANY)
    assert [item.problem for item in batch.items.all()] == ["", "", Problem.TOO_MANY]
    assert len({explain(problem) for problem in Problem}) == len(Problem)


def test_a_student_shares_a_document_without_their_rating_and_takes_it_back(client, student, classmate, library):
    private = add_text(shelf_of(student), "", PLAIN, tags=["sea"])
    rate_as(student, private, 5)
    client.force_login(student)
    assert "Take it back" in client.post(url("share", private), {"course": library.course_id}, follow=True).text
    shared = library.documents.get(title=TITLE)
    assert (shared.shared_by, shared.tags.get().name, shared.ratings.count()) == (student.learner, "sea", 0)
    client.force_login(classmate)
    page = client.get(url("document", shared)).text
    assert "Twice a day" in page and "Shared by Student" not in page
    client.force_login(student)
    client.post(url("take_back", shared))
    assert Document.objects.get(title=TITLE) == private == current_ratings().get().document


def test_a_teacher_removes_what_was_shared_and_switches_sharing_off(client, teacher, student, library):
    private = add_text(shelf_of(student), "", PLAIN)
    client.force_login(student)
    client.post(url("share", private), {"course": library.course_id})
    client.force_login(teacher)
    client.post(url("remove_document", library.documents.get(title=TITLE)))
    client.post(url("settings", library), {"language": "en", "method": "shared"})
    client.force_login(student)
    client.post(url("share", private), {"course": library.course_id})
    assert client.post(url("add", library), {"way": "paste", "text": PLAIN}).status_code == 404
    assert Document.objects.get(title=TITLE) == private


def test_a_shelf_is_closed_to_teachers_even_by_a_password_reset(client, teacher, student):
    shelf = shelf_of(student)
    assert may_reset(teacher, student.pk)
    add_text(shelf, "", PLAIN)
    assert not may_reset(teacher, student.pk)
    client.force_login(teacher)
    assert client.get(url("library", shelf)).status_code == 404


def test_someone_in_no_course_has_a_shelf_and_a_withdrawn_student_loses_the_library(client, student, library):
    client.force_login(User.objects.create(username="alone"))
    assert url("shelf") in client.get("/").text
    assert "Add documents" in client.get(url("shelf"), follow=True).text
    client.force_login(student)
    assert url("course", library.course) in client.get(library.course.get_absolute_url()).text
    Enrolment.objects.update(status=Enrolment.Status.WITHDRAWN)
    assert client.get(url("library", library)).status_code == 404


def test_merging_students_moves_the_courses_ratings_and_leaves_the_shelf(teacher, student, classmate, cells):
    private = add_text(shelf_of(classmate), "", PLAIN)
    rate_as(classmate, private, 1)
    rate_as(classmate, cells, 4)
    merge(teacher, duplicate=classmate.learner.enrolments.get(), keep=student.learner.enrolments.get())
    assert {each.document: each.learner for each in current_ratings()} == {
        cells: student.learner,
        private: classmate.learner,
    }


def test_a_students_search_is_ordered_and_marked_by_fit_and_a_teachers_is_not(client, teacher, student, library, cells):
    run_waiting_jobs()
    for user in (student, teacher):
        rate_as(user, cells, 1)
        rate_as(user, library.documents.get(title="Genes"), 3)
    shown = {}
    for user in (student, teacher):
        client.force_login(user)
        rows = client.get(url("library", library), {"search": "cells"}).context["documents"]
        shown[user] = [(document.title, fit) for document, fit in rows]
    assert shown == {student: [("Genes", "just right"), ("Cells", "too easy")], teacher: [("Cells", ""), ("Genes", "")]}


def test_search_finds_words_that_punctuation_joins(library):
    add_text(library, "Viruses", "COVID-19 tests find DNA/RNA within 3.5 hours.")
    assert [titles(library, typed) for typed in ("covid-19", "rna", "3.5 hours")] == [["Viruses"]] * 3


def test_two_texts_pasted_from_one_address_are_both_kept(client, teacher, library):
    client.force_login(teacher)
    for text in ("The first chapter.", "The second chapter."):
        client.post(url("add", library), {"way": "paste", "text": text, "address": "https://example.org/book"})
    assert library.documents.exclude(address="").count() == 2


def test_a_teachers_link_is_not_answered_with_what_a_student_pasted_under_it(client, teacher, student, library):
    client.force_login(student)
    client.post(url("add", library), {"way": "paste", "text": "Anything.", "address": "https://example.org/sea"})
    client.force_login(teacher)
    client.post(url("add", library), {"way": "links", "links": "https://example.org/sea"})
    assert Batch.objects.get().items.get().state == "waiting"


def test_a_student_cannot_remove_what_the_teacher_added_too(client, teacher, student, classmate, library):
    client.force_login(student)
    batch = upload_lines(client, library, [PLAIN, "Mine alone."])
    run_waiting_jobs(READ_MANY)
    client.force_login(teacher)
    client.post(url("add", library), {"way": "paste", "text": PLAIN})
    rate_as(classmate, both := library.documents.get(title=TITLE), 4)
    client.force_login(student)
    client.post(url("undo_batch", batch))
    client.post(url("take_back", both))
    assert {each.title for each in library.documents.all()} == {*TEXTS, TITLE}
    assert current_ratings().get().document == both


@pytest.mark.parametrize("status", [Enrolment.Status.ACTIVE, Enrolment.Status.WITHDRAWN])
def test_a_document_comes_back_with_its_sharers_rating_even_after_they_left(
    client, student, classmate, library, status
):
    client.force_login(student)
    client.post(url("add", library), {"way": "paste", "text": PLAIN})
    shared = library.documents.get(title=TITLE)
    rate_as(student, shared, 2)
    rate_as(classmate, shared, 5)
    Enrolment.objects.update(status=status)
    is_offered = url("take_back", shared) in client.get(url("library", shelf_of(student))).text
    assert is_offered == (status == Enrolment.Status.WITHDRAWN)
    client.post(url("take_back", shared))
    assert [(each.stars, each.document.library) for each in current_ratings()] == [(2, shelf_of(student))]


def test_adding_long_bookmarks_again_goes_on_to_the_next_links(client, teacher, library, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BATCH_LINKS", 1)
    monkeypatch.setattr(batches, "_fetch_links", lambda run, batch, reader, items: None)
    links = [f"https://example.org/{at}" for at in range(3)]
    client.force_login(teacher)
    client.post(url("add", library), {"way": "paste", "text": PLAIN, "address": links[0]})
    client.post(url("add", library), {"way": "files", "files": SimpleUploadedFile("saved.html", bookmarks(*links))})
    run_waiting_jobs(READ_FEW)
    assert [item.state for item in Batch.objects.get().items.all()] == ["duplicate", "waiting", "failed"]


def test_a_glossary_on_a_shelf_is_as_private_as_a_document(teacher, student):
    stage_ontology(shelf_of(student), "words.csv", b"Term\nmine\n")
    assert not may_reset(teacher, student.pk)
