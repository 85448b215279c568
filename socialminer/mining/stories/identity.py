"""Recognising the stories of an earlier analysis in a new one."""

from collections import Counter
from collections.abc import Collection, Mapping


def reuse_ids(now: Mapping[int, int], before: Mapping[int, int], taken: Collection[int]) -> dict[int, int]:
    """The old id for each newborn (negative) story that has one. Both mappings give articles' stories, 0 for none.

    The largest overlaps choose first, and must hold half of the smaller story. Ids in `taken` are not free.
    """
    shared = Counter((story, before.get(article, 0)) for article, story in now.items())
    sizes: Counter[int] = Counter()
    for (new, old), count in shared.items():
        sizes[min(new, 0)] += count
        sizes[old] += count
    ids: dict[int, int] = {}
    used = {0, *taken}
    for (new, old), count in sorted(shared.items(), key=lambda pair: (-pair[1], pair[0])):
        if new < 0 and new not in ids and old not in used and 2 * count >= min(sizes[new], sizes[old]):
            ids[new] = old
            used.add(old)
    return ids
