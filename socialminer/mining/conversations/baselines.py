"""For the measures that the paper sets beside its own: HITS (section 6.3) and staying on topic (section 6.4)."""

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.talk import Discussion
from socialminer.mining.conversations.tensor import Floats, Ints, divide, grouping, row_of_cells

SMOOTHING = 0.1  # The share of everyday words mixed into a person's own; one unused word would else weigh infinitely.


def reply_network(discussion: Discussion, source: Ints, target: Ints) -> sparse.csr_array:
    """(people, people): how often one addressed the other."""
    size = len(discussion.people)
    return sparse.csr_array(
        (np.ones(len(source)), (discussion.author[source], discussion.author[target])), (size, size)
    )


def divergences(discussion: Discussion) -> Floats:
    """Equation 10 for each person, in nats: P is the words they answered, Q their replies. NaN if either is empty."""
    source, target = discussion.exchanges
    said = _distributions(discussion, discussion.author[source], source)
    answered = _distributions(discussion, discussion.author[source], target)
    if not said.nnz or not answered.nnz:
        return np.full(len(discussion.people), np.nan)
    row, term, p = row_of_cells(answered), answered.indices, answered.data
    q = (1 - SMOOTHING) * said[row, term] + SMOOTHING * (discussion.counts.sum(axis=0) / discussion.counts.sum())[term]
    known = (np.diff(said.indptr) > 0) & (np.diff(answered.indptr) > 0)
    return np.where(known, np.bincount(row, p * np.log(p / q), len(discussion.people)), np.nan)


def _distributions(discussion: Discussion, person: Ints, message: Ints) -> sparse.csr_array:
    person, message = np.unique([person, message], axis=1)
    counts = (grouping(person, len(discussion.people)).tocsr() @ discussion.counts[message]).sorted_indices()
    counts.data = divide(counts.data, counts.sum(axis=1)[row_of_cells(counts)])
    return counts
