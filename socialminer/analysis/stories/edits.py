"""What an analyst can decide. Each decision is an Edit row, which takes effect at once and can be undone."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from socialminer.accounts.models import User
from socialminer.analysis.stories.models import Edit, StoryRecord
from socialminer.analysis.stories.replay import replay
from socialminer.analysis.topics.models import Topic, TopicMembership
from socialminer.corpus.changes import flag_articles, hide_outlets, locked
from socialminer.corpus.db import id_list, insert_rows
from socialminer.corpus.domains import update_domain
from socialminer.corpus.models import Article, Domain, Outlet, Standing, Story
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.text.words import all_words
from socialminer.wording import counted

Kind = Edit.Kind
LONGEST_NAME = 120
MOST_STOP_WORDS = 500


def rename_story(story: Story, name: str, by: User | None = None) -> Edit:
    name = _clean_name(name)
    with _editing(story):
        if name == story.name:
            raise UserError("The story has that name already.", field="name")
        summary = f"Renamed “{story}” to “{name}”"
        edit = Edit(domain=story.domain, kind=Kind.RENAME, story=story, text=name, summary=summary, created_by=by)
        return _make(edit)


def mute_story(story: Story, by: User | None = None) -> Edit:
    """Its articles still count as volume, but the story leaves lists, charts and alerts."""
    with _editing(story):
        if story.muted:
            raise UserError(f"“{story}” is muted already.")
        return _make(Edit(domain=story.domain, kind=Kind.MUTE, story=story, summary=f"Muted “{story}”", created_by=by))


def unmute_story(story: Story) -> None:
    with _editing(story):
        for edit in story.edits.filter(kind=Kind.MUTE, undone_at=None):
            undo(edit)


def merge_stories(story: Story, into: Story, by: User | None = None) -> Edit:
    if story.domain_id != into.domain_id or story == into:
        raise UserError("Choose another story of this domain to merge with.")
    with _editing(story, into):
        summary = f"Merged “{story}” into “{into}”"
        edit = Edit(domain=story.domain, kind=Kind.MERGE, story=story, target=into, summary=summary, created_by=by)
        return _make(edit)


def split_story(story: Story, name: str, *, query: str = "", since: date | None = None, by: User | None = None) -> Edit:
    """Make a new story of the articles that match `query` from `since` on. Later ones that match follow them."""
    name, query, domain = _clean_name(name), query.strip(), story.domain
    whole = Selection(domain, story=story.pk)
    # Searching can be slow, so it comes before the lock.
    ids = list(whole.but(start=since, query=query).articles().filter(thread=None).values_list("pk", flat=True))
    with _editing(story):
        if not ids:
            raise UserError("None of this story’s articles match, so there is nothing to split off.")
        if len(ids) == whole.articles().filter(thread=None).count():
            raise UserError("That would take the whole story. Give words or a date that fit only part of it.")
        summary = f"Split “{name}” off “{story}”"
        edit = Edit(
            domain=domain, kind=Kind.SPLIT, story=story, text=query, since=since, summary=summary, created_by=by
        )
        edit.target = _new_story(domain, name)
        return _make(edit, ids)


@transaction.atomic
def move_articles(domain: Domain, ids: Iterable[int], to: Story | str | None, by: User | None = None) -> Edit:
    """Into a story, into a new story of this name, or out of any. A reply moves with its whole thread."""
    openers = _own(domain, ids).values_list(Coalesce("thread", "pk"), flat=True)
    articles = domain.articles.filter(pk__in=id_list(openers))
    target = _new_story(domain, _clean_name(to)) if isinstance(to, str) else to
    if target and target.domain_id != domain.pk:
        raise UserError("Choose a story of this domain.")
    with _editing(target) if target else locked(domain):
        summary = f"Moved {_describe(articles)} " + (f"to “{target}”" if target else "out of every story")
        edit = Edit(domain=domain, kind=Kind.MOVE, target=target, summary=summary, created_by=by)
        return _make(edit, articles.values_list("pk", flat=True))


def hide_articles(domain: Domain, ids: Iterable[int], by: User | None = None) -> Edit:
    articles = _own(domain, ids)
    edit = Edit(domain=domain, kind=Kind.HIDE_ARTICLES, summary=f"Hid {_describe(articles)}", created_by=by)
    return _make(edit, articles.values_list("pk", flat=True))


def hide_outlet(outlet: Outlet, by: User | None = None) -> Edit:
    if Outlet.objects.filter(pk=outlet.pk, hidden=True).exists():
        raise UserError(f"{outlet} is hidden already.")
    summary = f"Hid everything from {outlet}"
    return _make(Edit(domain=outlet.domain, kind=Kind.HIDE_OUTLET, outlet=outlet, summary=summary, created_by=by))


def add_stop_words(domain: Domain, text: str, by: User | None = None) -> Edit:
    known = set(domain.topic_settings.get("stop_words", ()))
    words = sorted({word.lower for word in all_words(text)} - known)
    if not words:
        raise UserError("Give at least one word that is not a stop word yet.")
    if len(words) + len(known) > MOST_STOP_WORDS:
        raise UserError(f"A domain can have at most {MOST_STOP_WORDS} stop words of its own.")
    summary = f"Added stop words: {', '.join(words)}"
    return _make(Edit(domain=domain, kind=Kind.STOP_WORDS, text=" ".join(words), summary=summary, created_by=by))


def undo(edit: Edit) -> None:
    with locked(edit.domain):
        if not Edit.objects.filter(pk=edit.pk, undone_at=None).update(undone_at=timezone.now()):
            raise UserError("That edit had been undone already.")
        edit.refresh_from_db()
        _take_effect(edit)


def left_after(edit: Edit) -> str:
    """What undoing this edit did not put back, in a sentence, or nothing if all is as it was."""
    others = edit.domain.edits.filter(undone_at=None)
    if edit.kind == Kind.RENAME and others.filter(kind=Kind.RENAME, story=edit.story_id, pk__gt=edit.pk).exists():
        return f"A later edit still names it “{Story.objects.get(pk=edit.story_id or 0)}”."
    if edit.kind == Kind.HIDE_ARTICLES and (count := edit.articles.filter(standing=Standing.HIDDEN).count()):
        return f"Another edit still hides {counted(count, 'article')}."
    if edit.kind == Kind.MOVE and (later := others.filter(kind=Kind.MOVE, pk__gt=edit.pk)):
        count = edit.articles.filter(edits__in=later).distinct().count()
        return f"A later edit still places {counted(count, 'article')}." if count else ""
    if edit.kind == Kind.SPLIT:
        parent = Story.objects.get(pk=edit.story_id or 0)
        away = edit.articles.filter(standing=Standing.MENTION).exclude(story=parent.merged_into_id or parent.pk).count()
        return f"Other edits or a newer analysis keep {counted(away, 'article')} out of “{parent}”." if away else ""
    return ""


@contextmanager
def _editing(*stories: Story) -> Iterator[None]:
    """Holds the domain's lock and reads the stories anew: the page that sent the form may be old."""
    with locked(stories[0].domain):
        for story in stories:
            story.refresh_from_db(fields=["name", "muted", "merged_into"])
            if story.merged_into:
                raise UserError(f"Nothing was changed, because “{story}” has been merged into “{story.merged_into}”.")
        yield


def _make(edit: Edit, articles: Iterable[int] = ()) -> Edit:
    with locked(edit.domain):
        edit.save()
        insert_rows(Edit.articles.through, ["edit", "article"], [(edit.pk, pk) for pk in articles])
        _take_effect(edit)
    return edit


def _take_effect(edit: Edit) -> None:
    """Bring whatever this edit is about in line with the edits that are in force."""
    domain, applies = edit.domain, edit.undone_at is None
    others = domain.edits.filter(kind=edit.kind, undone_at=None).exclude(pk=edit.pk)
    named = edit.articles.values_list(Coalesce("merged_into", "pk"), flat=True)
    if edit.kind == Kind.HIDE_ARTICLES:
        articles = domain.articles.filter(pk__in=id_list({*named, *edit.articles.values_list("pk", flat=True)}))
        flag_articles(domain, articles if applies else articles.exclude(edits__in=others), hidden=applies)
    elif edit.outlet_id:
        hide_outlets(domain, [edit.outlet_id], hidden=applies or others.filter(outlet=edit.outlet_id).exists())
    elif edit.kind == Kind.STOP_WORDS:
        domain.refresh_from_db()
        known, words = set(domain.topic_settings.get("stop_words", ())), set(edit.text.split())
        stop_words = sorted(known | words if applies else known - words)
        update_domain(domain, topic_settings=domain.topic_settings | {"stop_words": stop_words})
    elif edit.kind in (Kind.RENAME, Kind.MUTE):
        replay(domain, (), stories=filter(None, [edit.story_id]))
    else:
        stories = _entangled(edit) if edit.kind != Kind.MOVE else set(filter(None, [edit.target_id]))
        ids = set(named)
        if edit.kind != Kind.MOVE:
            ids.update(Article.objects.filter(story__in=stories).values_list("pk", flat=True))
        topics = {
            *TopicMembership.objects.filter(article__in=id_list(ids)).values_list("topic", flat=True),
            *Topic.objects.filter(story__in=stories).values_list("pk", flat=True),
        }
        replay(domain, ids, topics=topics, stories=stories)


def _entangled(edit: Edit) -> set[int]:
    """The stories that merges and splits, past or present, connect with this edit's."""
    pairs = list(edit.domain.edits.filter(kind__in=(Kind.MERGE, Kind.SPLIT)).values_list("story", "target"))
    stories = {edit.story_id, edit.target_id}
    while reached := {end for pair in pairs if stories.intersection(pair) for end in pair} - stories:
        stories |= reached
    return {story for story in stories if story}


def _own(domain: Domain, ids: Iterable[int]) -> QuerySet[Article]:
    articles = domain.articles.filter(pk__in=id_list(ids))
    if not articles.exists():
        raise UserError("Choose at least one article.")
    return articles


def _describe(articles: QuerySet[Article]) -> str:
    count = articles.count()
    return f"“{articles.get().headline}”" if count == 1 else f"{count:,} articles"


def _new_story(domain: Domain, name: str) -> Story:
    story = Story.objects.create(domain=domain, name=name)
    StoryRecord.objects.create(story=story, given_name=name)
    return story


def _clean_name(name: str) -> str:
    name = " ".join(name.replace("\0", "").split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(f"A story needs a name of 1 to {LONGEST_NAME} characters.", field="name")
    return name
