"""What pages, reports and the API read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from socialminer.analysis.conversations.models import Person, Study, Theme
from socialminer.analysis.conversations.scope import Scope
from socialminer.analysis.conversations.studying import study as fresh_study
from socialminer.analysis.conversations.work import request_study
from socialminer.corpus.models import Article, Domain, Standing
from socialminer.corpus.select.paging import in_order
from socialminer.corpus.select.selection import Selection
from socialminer.wording import counted


@dataclass(frozen=True)
class Expert:
    person: Person
    reason: str  # The evidence for the rank, in a sentence.
    best: list[Article]
    own: bool  # One of the client's own accounts.

    @property
    def subject(self) -> str:
        return self.person.themes[0]["name"] if self.person.themes else ""


@dataclass(frozen=True)
class Leaders:
    themes: list[Theme]
    experts: list[Expert]
    study: Study | None = None


def latest_study(scope: Scope) -> Study | None:
    """What is stored, at once. If that is missing or out of date, a job is asked for as well."""
    request_study(scope)
    return stored_study(scope)


def stored_study(scope: Scope) -> Study | None:
    return Study.objects.filter(key=scope.key).first()


def leaders_of(selection: Selection, *, themes: int = 6, experts: int = 10) -> Leaders:
    """The leading themes and outside experts. Unless they are stored, this takes seconds: call it from a job."""
    scope = Scope(selection)
    request_study(scope)  # Its row is what lets an old study be forgotten.
    study = fresh_study(scope)
    return Leaders(leading_themes(study)[:themes], experts_among(study, outsiders(study)[:experts]), study)


def themes_of(study: Study) -> QuerySet[Theme]:
    return study.themes.defer("messages")


def leading_themes(study: Study) -> list[Theme]:
    """Those of whichever tensor covers more messages. The two mostly show the same subjects."""
    themes = list(themes_of(study))
    tensor = max(("replies", "posts"), key=lambda name: sum(theme.size for theme in themes if theme.tensor == name))
    return [theme for theme in themes if theme.tensor == tensor]


def people_of(study: Study) -> QuerySet[Person]:
    return study.people.defer("written", "received", "partners")


def leading_by(study: Study, measure: str) -> QuerySet[Person]:
    return people_of(study).filter(**{f"{measure}__gt": 0}).order_by(f"-{measure}", "rank")


def outsiders(study: Study) -> QuerySet[Person]:
    """Those with anything to their credit, without the client's own accounts."""
    return people_of(study).filter(score__gt=0).exclude(handle__in=own_handles(study.domain))


def own_handles(domain: Domain) -> set[str]:
    authors, outlets = (rows.filter(own=True).values_list("pk", flat=True) for rows in (domain.authors, domain.outlets))
    return {f"a{pk}" for pk in authors} | {f"o{pk}" for pk in outlets}


def experts_among(study: Study, people: Iterable[Person]) -> list[Expert]:
    people = list(people)
    held = {article.pk: article for article in articles_in([pk for p in people for pk in p.best])}
    own = own_handles(study.domain)
    return [Expert(p, reason_for(p), [held[pk] for pk in p.best if pk in held], p.handle in own) for p in people]


def articles_in(ids: Sequence[int]) -> list[Article]:
    """In the order given, without any that were hidden or removed since the study."""
    return [article for article in in_order(list(ids)) if article.standing <= Standing.CONTEXT]


def with_reply_counts(articles: Iterable[Article]) -> list[Article]:
    """Gives each a `reply_count`: the length of the thread that it opens."""
    articles = list(articles)
    replies = Article.objects.filter(thread__in=articles).values_list("thread", "standing").annotate(Count("pk"))
    counts: Counter[int | None] = Counter()
    for thread, standing, count in replies:
        if standing <= Standing.CONTEXT:
            counts[thread] += count
    for article in articles:
        article.reply_count = counts[article.pk]  # type: ignore[attr-defined]
    return articles


def reason_for(person: Person) -> str:
    wrote = f"Wrote {counted(person.messages, 'message')}" + (
        f", {person.on_theme:,} on a theme" if person.on_theme else ""
    )
    got = [counted(person.replies_received, "reply,replies")] if person.replies_received else []
    got += [counted(person.citations_received, "citation")] if person.citations_received else []
    wrote += f", {person.originals:,} of them original" if person.originals < person.messages and not got else ""
    parts = [wrote, f"drew {' and '.join(got)}" if got else "drew no reply or citation"]
    parts[-1] += f" from {counted(person.responders, 'person,people')}" if person.responders else ""
    parts += [f"{person.pickups:,} picked up by others"] if person.pickups else []
    parts += [f"engagement {person.engagement:,.0f}"] if person.engagement else []
    return f"{'; '.join(parts)}."
