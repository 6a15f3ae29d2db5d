"""Interests, and lists of links to sort."""

from collections.abc import Sequence

from django.db import transaction

from eduadapt.jobs.services import request_job
from feedback.models import Document, Interests, Link, LinkList
from feedback.queries.access import Access
from feedback.queries.interests import examples_of
from feedback.queries.learnt import Learnt
from feedback.queries.links import FORGET_LINKS, SORT_LINKS
from feedback.services.documents import add_texts
from feedback.services.libraries import shelf_of
from feedback.texts.entries import link
from feedback.texts.plain import Text

KEPT_SECONDS = 24 * 3600


def choose_interests(access: Access, learnt: Learnt, topics: Sequence[int]) -> None:
    examples = [examples_of(learnt, topic) for topic in topics]
    Interests.objects.update_or_create(library=access.library, user=access.user, defaults={"examples": examples})


@transaction.atomic
def sort_links(access: Access, typed: Sequence[str]) -> None:
    """The list takes the place of the user's last one."""
    access.library.link_lists.filter(user=access.user).delete()
    links = LinkList.objects.create(library=access.library, user=access.user)
    entries = {entry.address or entry.name: entry for entry in map(link, typed)}
    Link.objects.bulk_create(
        Link(links=links, address=each.address, title=each.name, problem=each.problem) for each in entries.values()
    )
    request_job(SORT_LINKS, str(links.pk))
    request_job(FORGET_LINKS, str(links.pk), delay=KEPT_SECONDS)


def keep_link(access: Access, page: Link) -> Document:
    """A student's goes on their shelf, so that nothing is shared with a course by the way."""
    library = access.library if access.may_manage else shelf_of(access.user)
    return add_texts(library, [Text(page.title, page.text, page.headings, [], page.address)])[0][0]
