import pytest
from django.db import connections
from playwright.sync_api import sync_playwright

from tests.browser.checks import AXE_LOADER
from tests.processes import find_program


@pytest.fixture(scope="session")
def browser():
    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    # Playwright keeps an event loop in this thread, so Django takes tests for asynchronous code, with connections
    # of their own.
    connections.close_all()
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture
def page_faults():
    """Script errors, breaches of the content security policy and missing static files. Any one fails the test."""
    faults = []
    yield faults
    assert not faults, "\n".join(faults)


@pytest.fixture
def new_page(browser, page_faults):
    """Open a page with cookies of its own, as another person's device. Options go to Playwright's `new_context`."""
    contexts = []

    def note(message):
        source = message.location["url"]
        # A page that answers 403 or 404 is the test's own business.
        refused = message.text.startswith(("Failed to load resource", "Response Status Error"))
        if message.type == "error" and (not refused or ("/static/" in source and "Failed" in message.text)):
            page_faults.append(f"{source}: {message.text}")

    def open_page(width=1280, **options):
        # Contrast cannot be judged while a colour fades.
        options = {"locale": "en-GB", "reduced_motion": "reduce", **options}
        context = browser.new_context(viewport={"width": width, "height": 800}, **options)
        contexts.append(context)
        context.add_init_script(AXE_LOADER)
        context.on("console", note)
        context.on("weberror", lambda failure: page_faults.append(str(failure.error)))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
