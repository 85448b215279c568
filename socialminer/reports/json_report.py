"""The JSON report."""

import json
from collections import Counter, defaultdict
from typing import IO, Any

from django.db.models import F

from socialminer.analysis.models import Membership, Topic
from socialminer.analysis.runs import runs_of
from socialminer.corpus.models import AUTHORITY, Domain
from socialminer.corpus.selection import Selection


def write_json(selection: Selection, out: IO[bytes]) -> None:
    ids = public_ids(selection.domain)
    columns = ("pk", "title", "lead", "url", "published", "score", "story", "sentiment")
    ordered = (
        selection.articles().annotate(score=AUTHORITY).order_by(F("published").asc(nulls_last=True), "title", "pk")
    )
    articles = {
        pk: {
            "id": ids[pk],
            "title": title or lead,
            "url": url or None,
            "published": published and published.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "authority": score,
            "story": story and str(story),
            "sentiment": sentiment or None,
        }
        for pk, title, lead, url, published, score, story, sentiment in ordered.values_list(*columns)
    }
    report = {"articles": list(articles.values()), "runs": _runs(selection, articles), "stories": [], "peaks": []}
    out.write(json.dumps(report, ensure_ascii=False).encode() + b"\n")


def public_ids(domain: Domain) -> dict[int, str]:
    """The file's own id where that is unique in the domain, else ours."""
    own = dict(domain.articles.filter(merged_into=None).values_list("pk", "external_id"))
    uses = Counter(own.values())
    return {pk: name if name and uses[name] == 1 else f"article:{pk}" for pk, name in own.items()}


def _runs(selection: Selection, articles: dict[int, dict[str, Any]]) -> list[dict[str, Any]]:
    runs = runs_of(selection)
    members = defaultdict(list)
    for topic, article in (
        Membership.objects.filter(topic__run__in=runs).order_by("position").values_list("topic", "article")
    ):
        if article in articles:
            members[topic].append(articles[article])
    topics = defaultdict(list)
    for topic in Topic.objects.filter(run__in=runs):
        if held := members[topic.pk]:
            topics[topic.run_id].append(
                {
                    "name": topic.name,
                    "story": topic.story_id and str(topic.story_id),
                    "terms": [{"term": term.word, "relevance": term.relevance} for term in topic.terms],
                    "articles": [article["id"] for article in held],
                    "reading_list": [article["id"] for article in sorted(held, key=lambda one: -one["authority"])],
                }
            )
    return [{"start": str(run.start), "end": str(run.end), "topics": topics[run.pk]} for run in runs]
