"""Removing what stories hold of articles that are about to be deleted for good.

Stories are linked from the earliest change onwards, so retention would otherwise have all of them linked again daily.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Replace

from socialminer.analysis.stories.fits import store_fits
from socialminer.analysis.stories.models import Checkpoint, Edit, LinkedRun, Placement, StoryRecord, TopicPlacement
from socialminer.analysis.stories.replay import replay
from socialminer.analysis.stories.work import SELECTION_TOPICS
from socialminer.analysis.topics.models import Profile, Run, TopicMembership
from socialminer.corpus.changes import Change, changing
from socialminer.corpus.db import delete_rows, id_list, insert_rows, update_rows
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.models import Article, Domain, Story
from socialminer.corpus.select import columns
from socialminer.corpus.select.periods import Period
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.mining.text.words import content_words

_HAS_PLACEMENTS = Exists(Placement.objects.filter(story=OuterRef("pk")))


def forget_articles(domain: Domain, article_ids: Collection[int], *, expired: bool = False) -> None:
    """Call with the domain's lock held, just before the articles are deleted."""
    doomed = Article.objects.filter(pk__in=id_list(article_ids))
    Job.objects.filter(domain_id=domain.pk, kind=SELECTION_TOPICS.name).delete()
    for edit, article in _edits_of(article_ids):
        _reword(Edit.objects.filter(pk=edit), f"“{article.headline}”", "a deleted article")

    texts = _texts_by_story(doomed)
    Placement.objects.filter(article__in=doomed).delete()
    storyless = {*article_ids, *Article.objects.filter(thread__in=doomed).values_list("pk", flat=True)}
    columns.set_derived(domain.pk, ["story"], [(None, pk) for pk in storyless])
    emptied = _delete_empty_stories(domain, texts)
    _drop_checkpoints(domain, doomed, expired)
    _clear_checkpoints(domain, set(article_ids), emptied)

    StoryRecord.objects.filter(story__in=id_list(texts)).update(namings=[])  # Its earlier names may quote them too.
    records = StoryRecord.objects.filter(story__in=id_list(texts)).filter(_HAS_PLACEMENTS)
    if quoting := [record for record in records if _is_named_by(record, texts[record.pk])]:
        _rename(domain, quoting)
    replay(domain, (), stories=texts)


def _texts_by_story(articles: QuerySet[Article]) -> dict[int, set[str]]:
    """The articles' texts, under each story that may have taken its name from them."""
    texts = defaultdict(set)
    stories = ("story", "placement__story", "memberships__topic__placement__story")
    for title, lead, *ids in articles.values_list("title", "lead", *stories):
        for story in filter(None, ids):
            texts[story].add(f"{title} {lead}")
    return texts


def _edits_of(article_ids: Collection[int]) -> Iterator[tuple[int, Article]]:
    named = Edit.articles.through.objects.filter(article__in=id_list(article_ids)).select_related("article")
    return ((row.edit_id, row.article) for row in named)


def _delete_empty_stories(domain: Domain, touched: Collection[int]) -> set[int]:
    """One that an edit in force names stays, without its given name: other stories may be merged through it."""
    has_articles = Exists(Article.objects.filter(story=OuterRef("pk")))
    empty = domain.stories.filter(~has_articles, ~_HAS_PLACEMENTS)
    unwanted = empty.filter(Q(pk__in=id_list(touched)) | Q(edits=None, edits_into=None))
    names = dict(unwanted.values_list("pk", "record__given_name"))
    summaries = "\n".join(domain.edits.values_list("summary", flat=True))
    for name in names.values():
        if f"“{name}”" in summaries:
            _reword(domain.edits.all(), f"“{name}”", "a deleted story")
    in_force = domain.edits.filter(Q(story=OuterRef("pk")) | Q(target=OuterRef("pk")), undone_at=None)
    delete_rows(Story.objects.filter(~Exists(in_force), pk__in=id_list(names)))
    StoryRecord.objects.filter(story__in=id_list(names)).update(given_name="A deleted story")
    return set(names)


def _drop_checkpoints(domain: Domain, doomed: QuerySet[Article], expired: bool) -> None:
    """An erasure takes every state that has read the articles. Expiry, which comes daily, only those of its days."""
    days = set(filter(None, doomed.values_list("day", flat=True)))
    for profile in domain.profiles.all() if days else ():
        if expired:
            profile.checkpoints.filter(run_start__lte=max(days)).delete()
        else:
            profile.checkpoints.filter(run_start__gt=min(days) - timedelta(profile.window_days)).delete()


def _clear_checkpoints(domain: Domain, articles: set[int], stories: set[int]) -> None:
    from socialminer.mining.stories.checkpoints import without

    for saved in Checkpoint.objects.filter(profile__domain=domain).select_related("profile"):
        if state := without(bytes(saved.state), saved.profile.settings, articles, stories):
            Checkpoint.objects.filter(pk=saved.pk).update(state=state)


def _rename(domain: Domain, records: list[StoryRecord]) -> None:
    from socialminer.analysis.stories.naming import names_from_articles

    members = defaultdict(list)
    for story, article in Placement.objects.filter(story__in=[r.pk for r in records]).values_list("story", "article"):
        members[story].append(article)
    names = names_from_articles(members, (), topic_settings_of(domain))
    for record in records:
        _reword(domain.edits.all(), f"“{record.given_name}”", f"“{names[record.pk]}”")
        StoryRecord.objects.filter(pk=record.pk).update(given_name=names[record.pk])


def _reword(edits: QuerySet[Edit], old: str, new: str) -> None:
    edits.filter(summary__contains=old).update(summary=Replace("summary", Value(old), Value(new)))


def _is_named_by(record: StoryRecord, texts: set[str]) -> bool:
    """Whether the story's name has a word from these texts that none of its remaining articles has."""
    unshared = stems_of(record.given_name) & stems_of(" ".join(texts))
    remaining = Article.objects.filter(placement__story=record.pk).values_list("title", "lead")
    for title, lead in remaining.iterator() if unshared else ():
        unshared -= stems_of(f"{title} {lead}")
        if not unshared:
            break
    return bool(unshared)


def stems_of(text: str) -> set[str]:
    return {word.stem for word in content_words(text)}


def excuse_runs(change: Change) -> None:
    """`change` only deletes expired articles. A run that was waiting to be linked anyway is not excused."""
    last_change = _last_changes(change.domain)
    excused = []
    for link in LinkedRun.objects.filter(run__profile__domain=change.domain).select_related("run"):
        seen = link.run.checked_revision if link.fitted_revision == link.run.fitted_revision else 0
        if last_change(link.run) <= max(seen, link.excused_revision):
            excused.append(link.pk)
    LinkedRun.objects.filter(pk__in=id_list(excused)).update(excused_revision=change.revision)


def carry_stories_over(assignment: Assignment, profile: Profile) -> None:
    """The new topics of excused runs take the story that most of their articles have."""
    links = LinkedRun.objects.filter(run__profile=profile, excused_revision__gt=F("fitted_revision"))
    refitted = links.exclude(fitted_revision=F("run__fitted_revision")).select_related("run").order_by("run__start")
    if not refitted.exists():
        return
    with assignment.publishing(), changing(profile.domain):
        last_change = _last_changes(profile.domain)
        runs = [link.run for link in refitted if last_change(link.run) <= link.excused_revision]
        for run in runs:
            _place_topics(profile.domain, run)
            store_fits(profile.domain_id, run.start, run.end)
        update_rows(LinkedRun, ["fitted_revision"], [(run.fitted_revision, run.pk) for run in runs])


def _last_changes(domain: Domain) -> Callable[[Run], int]:
    """Gives the revision in which any of a run's days last changed."""
    revisions = dict(domain.days.values_list("date", "revision"))
    return lambda run: max(revisions.get(day, 0) for day in Period(run.start, run.end))


def _place_topics(domain: Domain, run: Run) -> None:
    members = TopicMembership.objects.filter(topic__run=run, topic__placement=None).order_by("topic", "position")
    rows = list(members.values_list("topic", "article", "article__placement__story"))
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for topic, _, story in rows:
        if story:
            votes[topic][story] += 1
    stories = {topic: counts.most_common(1)[0][0] for topic, counts in votes.items()}
    adopted = {article: stories[topic] for topic, article, story in rows if not story and topic in stories}
    if stories:
        insert_rows(TopicPlacement, ["topic", "story"], list(stories.items()))
        insert_rows(Placement, ["article", "story"], list(adopted.items()))
        replay(domain, adopted, topics=stories)
