"""Articles as the topic methods read them."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from socialminer.corpus.models import Article, Link
from socialminer.mining.topics.types import Document


class DocumentEntry(NamedTuple):
    article_id: int
    day: date | None
    document: Document


def load_documents(articles: QuerySet[Article]) -> list[DocumentEntry]:
    """Sorted by content, so that the order of arrival cannot matter. A reply in a thread that we hold is left out."""
    links = defaultdict(set)
    cited = Link.objects.filter(source__in=articles.values("pk"), kind=Link.Kind.CITES)
    for source, key, address in cited.values_list("source", "target_key", "target__address"):
        links[source].add(address or key)

    columns = (
        "pk",
        "thread",
        "day",
        "title",
        "lead",
        "outlet__name",
        "language",
        "published",
        "address",
        "external_id",
    )
    keyed = []
    for pk, thread, day, title, lead, outlet, language, when, address, own_id in articles.values_list(*columns):
        if thread is None:
            moment = when.timestamp() if when else 0.0
            document = Document(title, lead, outlet or "", language, moment, address, tuple(sorted(links.get(pk, ()))))
            # The file's id only orders rows that are the same in every other way.
            keyed.append(((title, lead, moment, address or 0, outlet or "", own_id), DocumentEntry(pk, day, document)))
    return [entry for _, entry in sorted(keyed, key=lambda pair: pair[0])]
