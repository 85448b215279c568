"""Topics among a rival's own articles, a week at a time. They are off the domain's query, so no run holds them."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from socialminer.analysis.terms import words_of
from socialminer.analysis.topics.documents import load_documents
from socialminer.corpus.db import id_list, insert_rows
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.models import Article, Rival, RivalStory, Standing
from socialminer.corpus.select.periods import unit_start
from socialminer.corpus.select.selection import Selection
from socialminer.inference.encoders import load_encoders
from socialminer.jobs.leases import Assignment
from socialminer.mining.topics.detect import find_topics

MIN_ARTICLES = 3


def find_rival_stories(assignment: Assignment, rival_id: int) -> dict[str, str]:
    """Returns a fingerprint of each week, by which the next run of this job skips the weeks that are unchanged."""
    rival = Rival.objects.filter(pk=rival_id).select_related("domain").first()
    if rival is None:
        return {}
    weeks: dict[date, list[tuple[int, int]]] = defaultdict(list)
    articles = Selection(rival.domain, brand=str(rival.pk)).articles().filter(standing=Standing.CONTEXT)
    for day, pk, revision in articles.values_list("day", "pk", "revision"):
        if day:
            weeks[unit_start(day, "week")].append((pk, revision))
    prints = {week: str(hash(frozenset(rows))) for week, rows in weeks.items() if len(rows) >= MIN_ARTICLES}
    done = assignment.job.result or {}
    stale = [week for week in sorted(prints, reverse=True) if done.get(str(week)) != prints[week]]
    for number, week in enumerate(stale):
        assignment.report(number, len(stale))
        _fit_week(assignment, rival, week, [pk for pk, _ in weeks[week]])
    with assignment.publishing():
        rival.stories.exclude(week__in=prints).delete()
    return {str(week): fingerprint for week, fingerprint in prints.items()}


def _fit_week(assignment: Assignment, rival: Rival, week: date, ids: list[int]) -> None:
    entries = load_documents(Article.objects.filter(pk__in=id_list(ids)))
    settings = replace(topic_settings_of(rival.domain), keywords=tuple(words_of(rival.query)))
    encoders = load_encoders(settings.sentence_model)
    topics = find_topics([entry.document for entry in entries], settings, encoders) if entries else []
    with assignment.publishing():
        rival.stories.filter(week=week).delete()
        stories = RivalStory.objects.bulk_create(RivalStory(rival=rival, week=week, name=one.name) for one in topics)
        pairs = zip(stories, topics, strict=True)
        members = [(story.pk, entries[member].article_id) for story, topic in pairs for member in topic.members]
        insert_rows(RivalStory.articles.through, ["rivalstory", "article"], members)
