"""Creating, finding, changing and deleting domains."""

from typing import Any
from zoneinfo import available_timezones

from django.db import transaction
from django.db.models import Max, Min
from django.db.models.functions import TruncDate
from django.utils.text import slugify

from socialminer.accounts.models import Team, User
from socialminer.corpus.changes import Change, changing
from socialminer.corpus.db import chunks, delete_rows, update_rows
from socialminer.corpus.models import Article, Batch, Domain, QueryVersion, Sighting
from socialminer.corpus.select import filters, index
from socialminer.corpus.select.mentions import kept_by
from socialminer.errors import UserError
from socialminer.jobs.models import Job
from socialminer.mining.query.parser import parse
from socialminer.mining.topics.types import TopicSettings

LONGEST_NAME = 100
LONGEST_WINDOW_DAYS = 92
# How many runs may hold one day; the cost of an analysis grows with it.
MOST_OVERLAP = 14
SHORTEST_RETENTION_DAYS = 7


def create_domain(team: Team, name: str, *, query: str = "", by: User | None = None, **fields: Any) -> Domain:
    """`fields` are Domain's own, such as `time_zone`."""
    with transaction.atomic():
        domain = Domain(team=Team.objects.select_for_update().get(pk=team.pk), name=" ".join(name.split()), **fields)
        _check(domain)
        domain.slug = _free_slug(domain.name)
        domain.save()
        if query.strip():
            set_query(domain, query, by=by)
    return domain


def find_domain(name: str) -> Domain | None:
    """For commands, which see every team: by name in any letter case, or as "/slug"."""
    wanted = " ".join(name.split()).casefold()
    named = [domain for domain in Domain.objects.all() if domain.name.casefold() == wanted]
    if len(named) > 1:
        slugs = " or ".join(f"/{domain.slug}" for domain in named)
        raise UserError(f"Several teams have a domain called “{name}”; say {slugs} instead.")
    if not named and name.startswith("/"):
        return Domain.objects.filter(slug=name[1:]).first()
    return named[0] if named else None


def update_domain(domain: Domain, **fields: Any) -> None:
    """Change the name or settings. Whatever depends on them is redone in the background."""
    with changing(domain) as change:
        altered = {name: value for name, value in fields.items() if getattr(change.domain, name) != value}
        for name, value in altered.items():
            setattr(change.domain, name, value)
        _check(change.domain)
        change.domain.save(update_fields=list(altered))
        change.happened = bool(altered)
        if "time_zone" in altered:
            timed = domain.articles.filter(day_only=False).exclude(published=None)
            local_day = TruncDate("published", tzinfo=change.domain.zone)
            change.include(timed.exclude(day=local_day))
            change.articles.update(day=local_day)
            spans = Sighting.objects.filter(source__domain=domain).values("batch")
            days = spans.annotate(first=Min("article__day"), last=Max("article__day"))
            update_rows(Batch, ["first_day", "last_day"], list(days.values_list("first", "last", "batch")))
    domain.refresh_from_db()


def set_query(
    domain: Domain, text: str, *, reason: str = "", by: User | None = None, recount: bool = True, always: bool = False
) -> None:
    """Save a new version of the query. With `recount`, the stored articles are judged by it as well.

    An unchanged text makes no new version, unless `always`.
    """
    text = text.strip()
    if text:
        parse(text)
    with changing(domain) as change:
        if always or text != change.domain.query_text:
            number = (domain.query_versions.aggregate(last=Max("number"))["last"] or 0) + 1
            change.domain.query = QueryVersion.objects.create(
                domain=domain, number=number, text=text, reason=reason, created_by=by
            )
            change.domain.save(update_fields=["query"])
            change.happened = True
        if recount:
            _recount(change)
    domain.refresh_from_db()


def delete_domain(domain: Domain) -> None:
    """At once and for good. `operations.trash` is the way that can be undone."""
    with transaction.atomic():
        Job.objects.filter(domain_id=domain.pk).delete()
        Domain.with_deleted.select_for_update().filter(pk=domain.pk).first()
        for ids in chunks(list(domain.articles.values_list("pk", flat=True))):
            index.remove(ids)
        delete_rows(Domain.with_deleted.filter(pk=domain.pk))


def topic_settings_of(domain: Domain) -> TopicSettings:
    return read_topic_settings(domain.topic_settings)


def read_topic_settings(stored: dict[str, Any]) -> TopicSettings:
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
    }
    return TopicSettings(**values)


def _recount(change: Change) -> None:
    domain = change.domain
    judged = domain.articles.filter(imported=False, merged_into=None)
    mentions = dict(judged.values_list("pk", "mention"))
    kept = set(filters.passing(domain.pk, [kept_by(domain.pk, domain.query_text)]).ids.tolist())
    for mention in (True, False):
        ids = [pk for pk, was in mentions.items() if was != mention and (pk in kept) == mention]
        for chunk in chunks(ids):
            change.include_ids(chunk)
            Article.objects.filter(pk__in=chunk).update(mention=mention)


def _check(domain: Domain) -> None:
    if not domain.name.strip() or len(domain.name) > LONGEST_NAME or not domain.name.isprintable():
        raise UserError(f"A domain needs a name of 1 to {LONGEST_NAME} characters.", field="name")
    others = domain.team.domains.exclude(pk=domain.pk).values_list("name", flat=True)
    if domain.name.casefold() in {name.casefold() for name in others}:
        raise UserError(f"There is already a domain called “{domain.name}”.", field="name")
    if domain.time_zone != "UTC" and domain.time_zone not in available_timezones():
        raise UserError(
            f"“{domain.time_zone}” is not a time zone; use a name such as Europe/Berlin.", field="time_zone"
        )
    if not 1 <= domain.window_days <= LONGEST_WINDOW_DAYS:
        raise UserError(f"A window can be 1 to {LONGEST_WINDOW_DAYS} days long.", field="window_days")
    if not 1 <= domain.step_days <= domain.window_days:
        raise UserError(
            "The step must be at least a day, and no longer than the window, or days would be left out.",
            field="step_days",
        )
    if domain.window_days > domain.step_days * MOST_OVERLAP:
        raise UserError(f"A window can be at most {MOST_OVERLAP} steps long; choose a longer step.", field="step_days")
    if domain.retention_days is not None and not SHORTEST_RETENTION_DAYS <= domain.retention_days <= 36_500:
        raise UserError(f"Articles can be kept for {SHORTEST_RETENTION_DAYS} days to 100 years, or for ever.")
    _check_topic_settings(topic_settings_of(domain))


def _check_topic_settings(chosen: TopicSettings) -> None:
    if not 2 <= chosen.min_topics <= chosen.max_topics <= 100:
        raise UserError("The range of topics must lie within 2 to 100, the fewest first.")
    if not 1 <= chosen.restarts <= 100:
        raise UserError("K-Means can be restarted 1 to 100 times.")
    if not 0 <= chosen.lsa_dimensions <= 1000:
        raise UserError("LSA can keep up to 1,000 dimensions; 0 turns it off.")


def _free_slug(name: str) -> str:
    base = slugify(name, allow_unicode=True)[:LONGEST_NAME] or "domain"
    taken = set(Domain.with_deleted.filter(slug__startswith=base).values_list("slug", flat=True))
    return next(slug for n in range(1, len(taken) + 2) if (slug := base if n == 1 else f"{base}-{n}") not in taken)
