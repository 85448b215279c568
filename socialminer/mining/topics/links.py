"""Links as evidence of a common topic, as section 8 of Schirru et al. proposes."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from socialminer.mining.topics.types import Document


def link_features(documents: Sequence[Document]) -> list[tuple[int, ...]]:
    """For each document, the addresses that it cites, and its own if another document cites that.

    Two documents then share a feature when one cites the other, or both cite a third. A link that only one outlet
    makes, in most of its articles, is part of its template and is left out.
    """
    citing = defaultdict(list)
    for document in documents:
        for target in document.links:
            citing[target].append(document.outlet)
    if not citing:
        return [()] * len(documents)
    articles = Counter(document.outlet for document in documents)
    telling = {target for target, outlets in citing.items() if not _is_template(outlets, articles)}
    return [tuple(sorted(telling.intersection((*document.links, document.address)))) for document in documents]


def _is_template(outlets: Sequence[str], articles: Counter[str]) -> bool:
    first = outlets[0]
    return bool(first) and len(outlets) == outlets.count(first) > max(1, articles[first] / 2)
