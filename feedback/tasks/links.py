"""Fetch a pasted list of links, and place each among a library's topics."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import UUID

from django.conf import settings

from eduadapt.jobs.running import Run
from eduadapt.jobs.services import request_job
from feedback.models import BatchItem, Link, LinkList
from feedback.queries.links import SORT_LINKS
from feedback.tasks.batches import FETCHED_AT_ONCE, read_page
from feedback.tasks.libraries import topic_model
from feedback.tasks.placing import current_topics, place
from feedback.texts.fetching import fetch
from feedback.texts.reading import Reader


def sort_links(run: Run) -> None:
    """One round of fetching at a time, so that slow sites hold up other short jobs for no longer than one would."""
    if not (links := LinkList.objects.filter(pk=UUID(run.subject)).first()):
        return
    waiting = links.links.filter(problem="", text="")
    _fetch(run, links, list(waiting[:FETCHED_AT_ONCE]))
    topic_set = current_topics(run, links.library)
    topics = topic_model(topic_set.pk)
    if topics and (pages := list(links.links.exclude(text="").exclude(placed_in=topic_set.pk))):
        found = place(topics, [page.pk for page in pages], [page.text for page in pages])
        for page, readability, mixture in zip(pages, found.readability, found.mixtures, strict=True):
            page.placed_in, page.readability, page.mixture = topic_set.pk, readability.tolist(), mixture.tolist()
        with run.publishing():
            Link.objects.bulk_update(pages, ["placed_in", "readability", "mixture"])
    if waiting.exists():
        request_job(SORT_LINKS, run.subject)


def _fetch(run: Run, links: LinkList, some: list[Link]) -> None:
    total, left = links.links.count(), links.links.filter(problem="", text="").count()
    with closing(Reader(settings.CODE_PAGE)) as reader, ThreadPoolExecutor(FETCHED_AT_ONCE) as pool:
        pages = [pool.submit(fetch, link.address) for link in some]
        for done, (link, page) in enumerate(zip(some, pages, strict=True), total - left):
            run.report(done / total)
            entry, row = read_page(reader, BatchItem(name=link.title), page), Link.objects.filter(pk=link.pk)
            with run.publishing():
                if entry.text:
                    row.update(title=entry.text.title, text=entry.text.body, headings=entry.text.headings)
                else:
                    row.update(problem=entry.problem)


def forget_links(run: Run) -> None:
    LinkList.objects.filter(pk=UUID(run.subject)).delete()
