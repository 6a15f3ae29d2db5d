"""A pasted list of links, in order of fit."""

from dataclasses import dataclass, replace

import numpy as np
from django.utils.translation import gettext as _

from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import latest_job
from feedback.difficulty import Documents
from feedback.models import Link, LinkList
from feedback.queries.access import Access
from feedback.queries.batches import explain
from feedback.queries.fit import Fit, fit_for, mark_of, order_by_fit
from feedback.queries.learnt import joined
from feedback.queries.ratings import current_ratings
from feedback.queries.reasons import reason
from feedback.texts.addresses import address_key

# The subject of each is the list's id.
SORT_LINKS, FORGET_LINKS = "feedback.sort_links", "feedback.forget_links"


@dataclass(frozen=True)
class SortedLink:
    link: Link
    fit: str = ""
    words: str = ""  # the reason for the fit, or the problem


def own_links(access: Access) -> LinkList | None:
    return access.library.link_lists.filter(user=access.user).first()


def sorting_job(links: LinkList) -> Job | None:
    return latest_job(SORT_LINKS, str(links.pk))


def sorted_links(access: Access, links: LinkList) -> list[SortedLink]:
    """The best fit first, then those that still wait, and last those that could not be read."""
    fit, every = fit_for(access.library, access.learner), list(links.links.defer("text", "headings"))
    placed = [link for link in every if link.placed_in and link.placed_in == fit.learnt.topic_set_id]
    rest = [SortedLink(link, words=link.problem and explain(link.problem)) for link in every if link not in placed]
    rest.sort(key=lambda each: bool(each.words))
    if not placed:
        return rest
    keys = [address_key(link.address) for link in placed]
    known = dict(access.library.documents.filter(address_key__in=keys).values_list("address_key", "pk"))
    # A page that the library has is judged as that document, which the reader and others may have rated.
    rows = fit.learnt.rows(known.get(key, 0) for key in keys)
    rows = np.where(rows >= 0, rows, len(fit.learnt.documents.ids) + np.arange(len(placed)))
    fit = _with(fit, placed)
    # They may also have kept it on their shelf, and rated it there.
    rated = current_ratings().filter(learner__user=access.user, document__address_key__in=keys).order_by("pk")
    given = dict(rated.values_list("document__address_key", "stars"))
    stars = np.array([given.get(key) or fit.stars[row] for key, row in zip(keys, rows, strict=True)])
    return [
        SortedLink(
            placed[place],
            str(mark_of(stars[place]).label),
            _("By your own rating.") if keys[place] in given else reason(fit, rows[place]),
        )
        for place in order_by_fit(stars)
    ] + rest


def _with(fit: Fit, links: list[Link]) -> Fit:
    """As if the links were the library's last documents."""
    pages = Documents(
        np.full(len(links), np.iinfo(np.int64).max),
        np.array([link.readability for link in links]),
        np.array([link.mixture for link in links], np.float32),
    )
    return replace(fit, learnt=replace(fit.learnt, documents=joined(fit.learnt.documents, pages)))
