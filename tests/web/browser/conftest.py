"""One headless Chromium and one server for all these tests."""

import shutil
from functools import cache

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


@pytest.fixture(scope="package")
def problems():
    """Errors of scripts or of the content policy, and requests to other hosts."""
    return []


@pytest.fixture(scope="package")
def window(browser, address, problems):
    """Gives the window with these options. A new one costs three times as much as a new tab."""

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            problems.append(message.text)

    @cache
    def with_options(is_phone, **options):
        screen = PHONE if is_phone else DESKTOP
        context = browser.new_context(**screen, **options, permissions=["clipboard-read"])
        context.on("weberror", lambda failure: problems.append(failure.error.stack))
        context.on("console", note)
        context.on("request", lambda r: r.url.startswith(address) or problems.append(r.url))
        context.new_page()  # which keeps it open
        return context

    return with_options


@pytest.fixture
def new_page(window, address, problems):
    """Opens tabs, and afterwards clears what they stored. Any problem fails the test."""
    used = set()

    def make(is_phone=False, **options):
        used.add(context := window(is_phone, **options))
        return context.new_page()

    problems.clear()
    yield make
    for context in used:
        blank, *tabs = context.pages
        for tab in tabs:
            tab.close()
        context.set_offline(False)
        stored = {"origin": address, "storageTypes": "indexeddb"}
        context.new_cdp_session(blank).send("Storage.clearDataForOrigin", stored)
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
