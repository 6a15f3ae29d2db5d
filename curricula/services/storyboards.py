"""Make, change, copy and delete storyboards."""

import hashlib
import json
import uuid
from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from curricula.graphs.boards import Board, empty_graph
from curricula.graphs.editing import renamed
from curricula.graphs.files import check_size
from curricula.graphs.layers import own_layer
from curricula.models import Storyboard, StoryboardVersion
from curricula.models.storyboards import STORYBOARD
from curricula.queries.course_storyboards import CourseOwner
from curricula.queries.storyboard_owners import Owner
from curricula.queries.storyboards import walks_of
from eduadapt.courses.copies import Copying, duplicate
from eduadapt.courses.models import Activity, Course


@transaction.atomic
def create_storyboard(course: Course, title: str) -> CourseOwner:
    storyboard_id = uuid.uuid4()
    link = reverse("curricula:storyboard", args=[storyboard_id])
    activity = Activity.objects.create(id=storyboard_id, course=course, kind=STORYBOARD, title=title, link=link)
    content = Board((empty_graph("main"),)).to_json()
    owner = CourseOwner(Storyboard.objects.create(id=storyboard_id, activity=activity, content=content), activity)
    note_obstacle(owner)
    return owner


@transaction.atomic
def change(owner: Owner, edit: Callable[[Board], Board]) -> None:
    """Apply an edit to the storyboard as it now stands, so that two authors keep each other's changes.

    The edit may name things by their titles. Raises `BoardError` if the result is too large.
    """
    lock(owner)
    own = own_layer(owner.generated, renamed(edit(owner.board), owner.key_of))
    check_size(own)
    owner.storyboard.content = own.to_json()
    owner.storyboard.save(update_fields=["content"])
    owner.reload(owner.storyboard)
    note_obstacle(owner)
    latest_version(owner)


def lock(owner: Owner) -> None:
    owner.reload(Storyboard.objects.select_for_update(no_key=True).get(pk=owner.storyboard.pk))


def note_obstacle(owner: Owner) -> None:
    obstacle = "" if owner.is_sound else _("The storyboard has faults. Its page lists them.")
    Activity.objects.filter(storyboard=owner.storyboard).exclude(obstacle=obstacle).update(obstacle=obstacle)
    if isinstance(owner, CourseOwner):
        owner.activity.obstacle = obstacle


def latest_version(owner: Owner) -> StoryboardVersion | None:
    """The storyboard as it last stood without faults. Call it under `lock`."""
    versions = owner.storyboard.versions.defer("content").order_by("created_at")
    latest = versions.last()
    if not owner.is_sound:
        return latest
    content = owner.board.to_json()
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    if latest and latest.digest == digest:
        return latest
    versions.filter(walks=None).delete()
    return owner.storyboard.versions.create(content=content, digest=digest)


@transaction.atomic
def delete_storyboard(owner: CourseOwner) -> None:
    lock(owner)
    if walks_of(owner).exists():
        raise ValidationError(_("Students have walked it, so it cannot be deleted. You can make it a draft again."))
    owner.activity.delete()


def copy_storyboards(copying: Copying) -> None:
    for storyboard in Storyboard.objects.filter(activity__course=copying.source):
        activity = copying.activity(Activity.objects.get(pk=storyboard.pk))
        duplicate(storyboard, id=activity.pk, activity=activity).save(force_insert=True)
