from socialminer.analysis.stories import linking
from socialminer.analysis.stories.listing import stories_in, stories_near
from socialminer.analysis.stories.models import Checkpoint
from socialminer.analysis.topics.models import Topic
from socialminer.corpus.changes import changing
from socialminer.corpus.domains import create_domain, update_domain
from socialminer.corpus.ingest.removal import delete_articles
from socialminer.corpus.select.selection import Selection
from tests.factories import add, analyse, record
from tests.story_examples import about, articles_about, chatter, grouping, story_of


def test_topics_of_neighbouring_runs_become_one_story(kettles):
    recall, strike = story_of(kettles, "recall"), story_of(kettles, "strike")
    assert recall != strike
    assert (recall.kind, strike.kind) == ("event", "entity")
    assert "recall" in recall.name.lower()
    assert Topic.objects.filter(story=strike).count() >= 4
    assert not articles_about(kettles, "chatter").filter(story__in=[recall, strike]).exists()


def test_a_subject_raised_eight_times_in_a_month_becomes_a_story(domain):
    add(domain, [*about("recall", range(0, 32, 4)), *chatter(range(30), 5)])
    analyse(domain)
    story = story_of(domain, "recall")
    assert story.articles.count() == 8
    assert story.kind == "entity"
    assert "recall" in story.name.lower()


def test_a_lone_article_joins_a_story_that_has_long_been_silent(kettles):
    story = story_of(kettles, "recall")
    add(kettles, about("recall", [150]), source="later.csv")
    analyse(kettles)
    assert story_of(kettles, "recall") == story


def test_a_new_story_adopts_an_earlier_lone_article(kettles):
    add(kettles, about("merger", [11]), source="first.csv")
    analyse(kettles)
    assert articles_about(kettles, "merger").get().story is None
    add(kettles, about("merger", [30] * 6), source="later.csv")
    analyse(kettles)
    assert story_of(kettles, "merger").articles.count() == 7


def test_new_days_leave_ids_and_names_alone_and_do_not_walk_the_history(domain, monkeypatch):
    add(domain, [*about("strike", range(40)), *about("recall", [3] * 8)])
    analyse(domain)
    before = set(domain.articles.values_list("pk", "story", "story__name"))
    walked, read_run = [], linking._read_run
    monkeypatch.setattr(linking, "_read_run", lambda profile, run: walked.append(run) or read_run(profile, run))

    add(domain, about("strike", [40] * 8), source="next.csv")
    analyse(domain)
    assert before < set(domain.articles.values_list("pk", "story", "story__name"))
    assert len(walked) == 3
    assert Checkpoint.objects.count() <= 4


def test_any_order_of_arrival_gives_the_same_stories(domain):
    rows = [
        *about("recall", [1, 1, 1, 2, 9, 25]),
        *about("strike", range(0, 30, 5)),
        *about("merger", [4, 27, 28, 28, 28]),
        *chatter(range(30), 3),
    ]
    add(domain, rows)
    analyse(domain)
    other = create_domain(domain.team, "Piecemeal")
    for days in (range(12), range(20, 26), range(26, 30), range(12, 20)):
        add(other, [row for row in rows if int(row.url.rsplit("/", 1)[1]) in days], source=str(days))
        analyse(other)
    assert grouping(other) == grouping(domain)
    assert len(grouping(domain)) >= 3


def test_ids_outlast_older_articles_and_new_settings(kettles):
    stories = [story_of(kettles, subject) for subject in ("recall", "strike")]
    add(kettles, about("recall", [-20] * 4), source="older.csv")
    update_domain(kettles, window_days=8, step_days=4)
    analyse(kettles)
    assert [story_of(kettles, subject) for subject in ("recall", "strike")] == stories


def test_a_history_stored_in_many_stretches_gives_the_same_stories(kettles, monkeypatch):
    before = set(kettles.articles.values_list("pk", "story"))
    monkeypatch.setattr(linking, "STRETCH_ARTICLES", 1)
    monkeypatch.setattr(linking, "LINKER_VERSION", 999)
    monkeypatch.setattr("socialminer.analysis.stories.work.LINKER_VERSION", 999)
    analyse(kettles)
    assert Checkpoint.objects.count() > 1
    assert set(kettles.articles.values_list("pk", "story")) == before


def test_a_story_whose_articles_were_deleted_is_no_longer_offered(kettles):
    story = story_of(kettles, "recall")
    with changing(kettles) as change:
        delete_articles(change, list(story.articles.values_list("pk", flat=True)))
    analyse(kettles)
    assert story not in stories_near(kettles, story.name, None)


def test_a_reply_takes_the_story_of_its_thread(kettles):
    opener = articles_about(kettles, "recall").first()
    add(kettles, [record("", 60, text="Mine too", url="https://reply.example/1", parent=opener.url)], source="r.csv")
    analyse(kettles)
    assert story_of(kettles, "reply") == opener.story


def test_the_list_gives_counts_that_open_and_each_story_s_state(kettles):
    add(kettles, about("merger", [9] * 6), source="more.csv")
    analyse(kettles)
    listed = stories_in(Selection(kettles))
    assert all(row.selection.count() == row.count == sum(row.daily.values()) for row in listed)
    states = {row.story: row.state for row in listed}
    assert [states[story_of(kettles, each)] for each in ("recall", "strike", "merger")] == ["fading", "steady", "new"]
