"""One headless Chromium and one server for all these tests, and a fresh profile for each."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from web.browser.user import User
from web.servers import running

DESKTOP = {"viewport": {"width": 1100, "height": 1000}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="package")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if path is None:
        pytest.skip("install Chromium")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture(scope="package")
def address(analyzer):
    with running(analyzer, max_bytes=200_000) as served:
        yield served


@pytest.fixture
def new_page(browser, address):
    """Fails its test on any error of a script or of the content policy, or any outside request."""
    contexts, problems = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            problems.append(message.text)

    def make(is_phone=False, **options):
        context = browser.new_context(**(PHONE if is_phone else DESKTOP), **options)
        context.on("weberror", lambda failure: problems.append(failure.error.stack))
        context.on("console", note)
        context.on("request", lambda r: r.url.startswith(address) or problems.append(r.url))
        context.set_default_timeout(20_000)
        contexts.append(context)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def visit(new_page, address, tmp_path):
    """Opens the service's page for a user who points with "mouse", "touch" or "keyboard"."""

    def start(means="mouse", **options):
        return User(new_page(is_phone=means == "touch", **options), address, means, tmp_path)

    return start


@pytest.fixture
def user(visit):
    return visit()
