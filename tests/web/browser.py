"""Chromium, for tests that tolerate no error."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def browser_page(base_url):
    """Fails on a script error, a breach of the content security policy or a request to another host."""
    from playwright.sync_api import expect, sync_playwright

    problems = []

    def refuse(route):
        problems.append(f"Request to {route.request.url}")
        route.abort()

    with sync_playwright() as playwright:
        installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
        if not installed and not shutil.which(playwright.chromium.executable_path):
            pytest.skip("Needs Chromium on the PATH, or `playwright install chromium`.")
        browser = playwright.chromium.launch(executable_path=installed)
        context = browser.new_context(base_url=base_url, viewport={"width": 1400, "height": 900})
        context.route(lambda url: not url.startswith(f"{base_url}/"), refuse)
        context.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.problems = problems
        yield page
        browser.close()
    assert problems == []
