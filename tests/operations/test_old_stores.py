"""What analysts did in the first release is all there after an upgrade, and after they import their files again."""

import csv
import io
import json
import lzma
from contextlib import ExitStack
from pathlib import Path

import lxml.html
import pytest

from tests import servers
from tests.program import Program

pytestmark = pytest.mark.processes

SAMPLES = Path(__file__).parent / "samples"
LOGIN = ("ada", "an invented password", "sm_AWXjU4E38ZY47jO8fTMYggHLXbI3uomyOLRdJVApO0k")
SHARED = "/shared/b0J1y87fudYqrNhToJhMYeNwD-dlpZ9nCyAanmaD8sE/"
KETTLES = "/d/kettles/"
FINDINGS = ["The recall drove the month.", "The strike mattered less."]

SAYS = {
    f"{KETTLES}explore/saved/": ["Burn reports", "burn*", "Labour", "Complaint", "brewlux.example", "Ida Vane"],
    f"{KETTLES}stories/": ["The handle affair", "Pay dispute"],
    f"{KETTLES}edits/": [
        "Added stop words: diary",
        "Hid everything from spam.example",
        "Merged “Odds and ends” into “The handle affair”",
        "Muted “Brewlux agrees takeover of toaster maker Crumbly”",
        "Split “Pay dispute” off",
    ],
    f"{KETTLES}peaks/?from=2024-02-01&to=2024-02-29": ["Recall announced at noon"],
    f"{KETTLES}compare/periods/": ["Showroom opening", "Steamco"],
    f"{KETTLES}query/": ["Brewlux NOT giveaway", "Leave out the lotteries"],
    f"{KETTLES}imports/": ["news.csv", "reviews.csv", "steamco.csv"],
    f"{KETTLES}sources/": ["Kitchen Notes"],
    f"{KETTLES}alerts/": ["alerts@agency.example"],
    f"{KETTLES}scheduled/": [
        "Waiting for approval: For the board · December 2026",
        "board@client.example",
        "desk@agency.example",
    ],
    f"{KETTLES}reports/?layout=1": ["For the board", "logo.png"],
    f"{KETTLES}reports/preview/?layout=1&from=2024-02-01&to=2024-02-29": FINDINGS,
    f"{KETTLES}reports/frozen/1/": ["62 mentions in February 2024", "frozen by ada", *FINDINGS],
    SHARED: ["62 mentions in February 2024", "The handle affair", *FINDINGS],
    "/targets/": ["War room"],
    "/mail/": ["A password is stored"],
    "/teams/1/": ["ada", "vic"],
    "/account/tokens/": ["Notebook"],
}
LISTS = {
    "all": f"{KETTLES}explore/articles.csv",
    "unread": f"{KETTLES}explore/articles.csv?unread=1",
    "rival": f"{KETTLES}explore/articles.csv?brand=1",
    "frozen": f"{KETTLES}reports/frozen/1/download/csv/",
}
SEARCH = "/api/domains/kettles/articles?q=burn*"
SHARED_PDF = f"{SHARED}pdf/"


class Visit:
    def __init__(self, program):
        addresses = [*SAYS, *LISTS.values(), SEARCH, SHARED_PDF]
        script = f"from tests.operations.visit import visit; visit({addresses}, *{LOGIN})"
        answers = program.json("shell", "--no-imports", "-c", script)
        assert {address: status for address, (status, _) in answers.items() if status != 200} == {}
        self.bodies = {address: body for address, (_, body) in answers.items()}

    def page(self, address):
        return lxml.html.fromstring(self.bodies[address])

    def rows(self, name="all"):
        """By their id in the file. The feed's articles go by their titles."""
        rows = list(csv.DictReader(io.StringIO(self.bodies[LISTS[name]].removeprefix("\ufeff"))))
        by_id = {row["title"] if "127.0.0.1" in row["url"] else row["id"]: row for row in rows}
        assert len(by_id) == len(rows)
        return by_id

    def filled(self, column, name="all"):
        return {key: row[column] for key, row in self.rows(name).items() if row[column]}


@pytest.fixture(scope="module", params=["upgraded", "restored", "restored on PostgreSQL"])
def visits(request, tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("old"))
    with ExitStack() as stack:
        if "PostgreSQL" in request.param:
            program.environment["DATABASE_URL"] = stack.enter_context(servers.postgresql()).url
        if request.param == "upgraded":
            (program.folder / "data").mkdir()
            store = lzma.decompress((SAMPLES / "socialminer.sqlite3.xz").read_bytes())
            (program.folder / "data" / "socialminer.sqlite3").write_bytes(store)
        else:
            program.run("restore", SAMPLES / "backup.zip")
        opened = Visit(program)
        program.run("import", SAMPLES / "news.csv", SAMPLES / "reviews.csv", "--domain", "Kettles")
        return {"as opened": opened, "imported again": Visit(program)}


@pytest.fixture(params=["as opened", "imported again"])
def visit(request, visits):
    return visits[request.param]


def test_every_article_counts_once_and_the_hidden_and_erased_stay_out(visit):
    given = {
        row["id"]
        for name in ("news.csv", "reviews.csv")
        for row in csv.DictReader((SAMPLES / name).read_text(encoding="utf-8").splitlines())
    }
    fed = {"Descaling a Brewlux", "Brewlux cords are short"}
    assert visit.rows().keys() == (given | fed) - {"chatter7", "spam", "private"}
    assert json.loads(visit.bodies[SEARCH])["count"] == 7


def test_notes_stars_tags_and_read_marks_are_on_their_articles(visit):
    assert visit.filled("notes") == {
        "r2": "Ask support about this lid",
        "admin-cocoa1": "A loyal blogger",
        "Descaling a Brewlux": "Good for the newsletter",
    }
    assert visit.filled("starred").keys() == {"r1", "recall0", "Descaling a Brewlux"}
    assert visit.filled("tags") == {"r2": "Complaint", "r3": "Complaint", "strike2": "Labour", "strike5": "Labour"}
    assert visit.rows().keys() - visit.rows("unread").keys() == {"r1", "r2", "strike0"}


def test_corrections_stay_with_their_brands(visit):
    own = {"both": "negative", "chatter3": "negative", "r3": "positive"}
    assert own.items() <= visit.filled("sentiment").items()
    assert {"both": "positive", "s2": "positive"}.items() <= visit.filled("sentiment", "rival").items()


def test_story_edits_hold(visit):
    stories = visit.filled("story")
    assert {stories[key] for key in ("recall0", "recall7", "chatter5", "chatter6")} == {"The handle affair"}
    split_off = {key for key, story in stories.items() if story == "Pay dispute"}
    assert split_off == {"strike2", "strike3", "strike4", "strike7"}
    assert "Crumbly" not in visit.page(f"{KETTLES}stories/").text_content()


def test_pages_show_what_was_saved(visit):
    texts = {address: " ".join(visit.page(address).text_content().split()) for address in SAYS}
    assert [(address, words) for address, said in SAYS.items() for words in said if words not in texts[address]] == []


def test_alerts_keep_their_choices(visit):
    labels = visit.page(f"{KETTLES}alerts/").xpath("//label[.//input[@checked]]")
    ticked = " ".join(label.text_content() for label in labels)
    assert ["Burn reports" in ticked, "War room" in ticked] == [True, True]
    assert ["Labour" in ticked, "Failing source" in ticked] == [False, False]


def test_the_frozen_report_keeps_its_rows_and_its_erasure(visit):
    assert len(visit.rows("frozen")) == 62  # The erased author's row stays, emptied, so that the figures add up.
    assert visit.filled("notes", "frozen")["r2"] == "Ask support about this lid"
    assert visit.bodies[SHARED_PDF].startswith("%PDF")
    assert [address for address, body in visit.bodies.items() if "quuxmalady" in body or "Erin Gone" in body] == []
