import json

from axe_playwright_python.sync_playwright import Axe

WCAG_22_AA = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
# The rules whose verdict can change with the window's width.
LAYOUT = {"type": "rule", "values": ["target-size", "scrollable-region-focusable", "color-contrast"]}
# As a script of every page, axe is compiled once, and not at each check.
AXE_LOADER = f"window.loadAxe = function () {{ {Axe().axe_script}\n}};"
RUN_AXE = """async (runOnly) => {
    if (!window.axe) loadAxe();
    return JSON.stringify((await axe.run({ runOnly, resultTypes: ["violations"], preload: false })).violations);
}"""


def assert_accessible(page, rules=WCAG_22_AA):
    """The page meets WCAG 2.2 AA as far as axe can tell, and does not scroll sideways."""
    page.wait_for_load_state()
    faults = [
        f"{violation['id']}: {node['html'][:200]}\n{node['failureSummary']}"
        for violation in json.loads(page.evaluate(RUN_AXE, rules))
        for node in violation["nodes"]
    ]
    overflow = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    if overflow > 0:
        faults.append(f"scrolls sideways by {overflow} px")
    assert not faults, f"{page.url} at {page.viewport_size['width']} px:\n" + "\n".join(faults)
