from itertools import combinations

import pytest
from django.contrib.staticfiles import finders

from eduadapt.drawing import Series, TreeNode, line_chart, qr_code, range_bar, stacked_bar, tree_drawing
from tests.browser.checks import assert_accessible

QUESTION = "Which of these fractions is the same as three quarters, once it is written in its lowest terms?"
LEAVES = [TreeNode(f"Band {tone}", "31 students", edge="More than 1.5 points", tone=tone) for tone in range(4)]
TREE = TreeNode(
    QUESTION, children=[TreeNode("W" * 60, "70 students", "Wrong", "#a", children=LEAVES), TreeNode("?", link="#b")]
)
SERIES = [
    Series("Adaptive", [(2, 0.6), (7, 0.8), (13, 0.9), (28, 1)]),
    Series("C4.5 tree", [(5, 0.62)], joined=False),
    Series("Rules", [(4.5, 0.63)], joined=False),
    Series("Full test", [(28, 1)], joined=False),
]


@pytest.fixture(params=[360, 1280])
def page(new_page, request):
    drawings = [
        f'<div style="overflow: auto">{tree_drawing(TREE, title="Tree")}</div>',
        line_chart(SERIES, title="Agreement by length", x_label="Questions", y_label="Agreement"),
        stacked_bar([("Low", 3), ("Middle", 40), ("High", 58)], title="Bands"),
        range_bar(1, 0.9, 1, title="Ratios", target=0.7),
        qr_code("ABCD-1234", title="Join"),
        *(f'<span class="tone-badge tone-{tone}">Band {tone}</span>' for tone in range(7)),
    ]
    page = new_page(request.param)
    page.set_content(f'<html lang="en"><title>Drawings</title><body style="font-family: system-ui">{"".join(drawings)}')
    page.add_style_tag(path=finders.find("eduadapt/drawing.css"))
    return page


def areas(within, selector):
    return within.locator(selector).evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def test_drawings_are_accessible_and_fit_the_page(page):
    assert_accessible(page)


def test_a_trees_text_stays_inside_its_nodes_and_nothing_overlaps(page):
    for node in page.locator(".tree-drawing .node").all():
        assert max(line["right"] for line in areas(node, "text")) < areas(node, "rect")[0]["right"]
    assert not any(overlap(*pair) for pair in combinations(areas(page, ".tree-drawing :is(rect, .muted)"), 2))


def test_a_trees_links_are_large_enough_and_reached_by_keyboard(page):
    page.get_by_role("link").first.focus()
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.getAttribute('href')") == "#b"
    assert min(min(link["width"], link["height"]) for link in areas(page, "a")) >= 24


def test_labels_of_neighbouring_markers_keep_their_size_and_stay_apart(page):
    labels = areas(page, ".marker-label")
    assert len(labels) == 3
    assert min(label["height"] for label in labels) >= 13
    assert not any(overlap(*pair) for pair in combinations(labels, 2))


def test_a_small_count_shows_only_where_it_fits(page):
    shown = [count.text_content() for count in page.locator(".stacked-bar .count:visible").all()]
    assert shown == (["3", "40", "58"] if page.viewport_size["width"] > 600 else ["40", "58"])
