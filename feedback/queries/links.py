"""A pasted list of links, in order of fit."""

# The subject of each is the list's id.
SORT_LINKS, FORGET_LINKS = "feedback.sort_links", "feedback.forget_links"
