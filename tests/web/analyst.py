"""An analyst at the example domain, on a real server: what they do again and again in a browser."""

import csv
import re
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.program import printed
from tests.servers import wait_for
from tests.web.browser import browser_page

EXAMPLE = "/d/larkwheel-example/"
PASSWORD = "a long and odd phrase"


@contextmanager
def served_example(program):
    """The server's address and the owner's cookies, with the example installed."""
    with program.running("serve", "--port", "0") as server:
        link = printed(server, r"http://\S+/welcome/\w+/")
        address = link.partition("/welcome")[0]
        with browser_page(address) as page:
            page.goto(link)
            page.get_by_label("Username").fill("ada")
            for field in page.get_by_label("Password").all():
                field.fill(PASSWORD)
            page.get_by_role("button", name="Create account").click()
            page.get_by_role("button", name="Open the example").click()
            page.wait_for_url(f"**{EXAMPLE}")
            cookies = page.context.cookies()
        yield address, cookies


def number(locator):
    """The first whole number in an element's text."""
    return int(re.search(r"\d[\d,]*", locator.inner_text())[0].replace(",", ""))


class Analyst:
    def __init__(self, page):
        self.page = page

    def go_to(self, entry):
        self.page.get_by_role("navigation", name="Main").get_by_role("link", name=entry, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("main").get_by_role("link", name=name).first.click()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def open_menu(self, name):
        self.page.locator("summary", has_text=name).first.click()

    def card(self, heading):
        return self.page.locator(".card", has=self.page.get_by_role("heading", name=heading)).last

    def sees(self, text):
        expect(self.page.get_by_role("main")).to_contain_text(text)

    def wait_for_analysis(self):
        """A page with a progress bar reloads itself at the end, and until then shows earlier results."""
        wait_for(self._is_analysed, "the analysis", 300)
        expect(self.page.locator("#progress")).to_have_count(0)
        self.page.wait_for_load_state()

    def _is_analysed(self):
        self.page.wait_for_timeout(250)  # Asking more often would slow the server's worker down.
        return "hx-refresh" in self.page.request.get(f"{EXAMPLE}progress/").headers

    def download(self, control):
        with self.page.expect_download() as download:
            control.click()
        return download.value.path()

    def table_from(self, control):
        with self.download(control).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def counted(self, link):
        """The number on a link, having checked that its list and the list's export are exactly that long."""
        shown, address = number(link), link.get_attribute("href")
        assert f'id="count">{shown:,} article' in self.page.request.get(address).text()
        export = self.page.request.get(address.replace("/explore/", "/explore/articles.csv"))
        assert len(list(csv.DictReader(export.text().splitlines(keepends=True)))) == shown
        return shown

    def check_accessibility(self):
        found = Axe().run(self.page)
        assert not found.violations_count, found.generate_report()
