"""What a word in a message is worth: the paper's weights, and the default's."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.talk import Discussion
from socialminer.mining.conversations.tensor import Floats, Ints, divide, grouping, row_of_cells, with_values
from socialminer.mining.conversations.tuning import DEFAULTS
from socialminer.mining.topics.window import document_frequencies

CONTINUITY = 0.5  # Counts are whole numbers; this is the usual correction for treating them as normal.


def pivoted_weights(counts: sparse.csr_array, documents: Ints) -> sparse.csr_array:
    """Equation 9 (Singhal, Buckley and Mitra). `documents` lists the rows of the collection; the others are empty."""
    row = row_of_cells(counts)
    distinct = np.diff(counts.indptr)
    frequency = (1 + np.log(counts.data)) / (1 + np.log(counts.sum(axis=1)[row] / distinct[row]))
    rarity = np.log(len(documents) / document_frequencies(counts)[counts.indices])
    return with_values(counts, frequency * rarity / (0.8 + 0.2 * distinct[row] / distinct[documents].mean()))


def excess_weights(
    counts: sparse.csr_array, groupings: Sequence[Ints], deviations: float = DEFAULTS.themes.deviations
) -> sparse.csr_array:
    """Keep of each word the share that chance does not explain.

    Each grouping sorts the rows, say by author. A group that uses a word more than its overall share predicts has an
    excess of it, and a cell takes the largest excess among its groups. Someone who writes a lot about nothing in
    particular has none. Unlike IDF, this keeps a word that everyone uses but a few people use far more.
    """
    if not counts.nnz:
        return counts
    shares = counts.sum(axis=0, dtype=np.float64) / counts.sum(dtype=np.float64)
    row = row_of_cells(counts)
    kept = np.zeros(counts.nnz)
    for groups in groupings:
        totals = (grouping(groups, groups.max() + 1).tocsr() @ counts).sorted_indices()
        expected = totals.sum(axis=1)[row_of_cells(totals)] * shares[totals.indices]
        totals.data = 1 - (expected + deviations * np.sqrt(expected) + CONTINUITY) / totals.data
        kept = np.maximum(kept, totals[groups[row], counts.indices])
    return with_values(counts, kept * (1 + np.log(counts.data)))


def shuffle_words(counts: sparse.csr_array, seed: int = 0) -> sparse.csr_array:
    """The same words dealt out at random, each row keeping its length: the data as it would be without themes."""
    repeats = counts.data.astype(np.intp)
    terms = np.random.default_rng(seed).permutation(np.repeat(counts.indices, repeats))
    rows = np.repeat(row_of_cells(counts), repeats).astype(terms.dtype)
    return sparse.csr_array((np.ones(len(terms), np.float32), (rows, terms)), counts.shape)


def attentiveness(discussion: Discussion) -> Floats:
    """For each person, 1 unless their replies share far fewer words with what they answer than is usual here."""
    source, target = discussion.exchanges
    worded = (discussion.lengths[source] > 0) & (discussion.lengths[target] > 0)
    source, target = source[worded], target[worded]
    likeness = discussion.tfidf[source].multiply(discussion.tfidf[target]).sum(axis=1)
    total, count = discussion.per_person(source, likeness), discussion.per_person(source)
    usual = divide(total, count)[count > 0].mean() if len(source) else 0
    if not usual:
        return np.ones(len(discussion.people))
    benefit_of_doubt = 2  # Everyone starts with two usual replies.
    return np.minimum(1, 2 * (total / usual + benefit_of_doubt) / (count + benefit_of_doubt)) ** 2


def message_weights(discussion: Discussion) -> Floats:
    """What keeps the merely prolific from winning.

    Replies count by their writer's attentiveness. Someone's n posts that nobody answers or cites count as the root of
    n. However often a text is copied, all the copies together count for less than the original.
    """
    writer = np.maximum(discussion.author, 0)
    ignored = ~discussion.is_reply & discussion.signed
    ignored[discussion.target] = False
    weights = np.where(discussion.is_reply, attentiveness(discussion)[writer], 1.0)
    weights[ignored] /= np.sqrt(discussion.per_person(ignored)[writer[ignored]])
    fingerprints = discussion.counts @ np.random.default_rng(0).random(len(discussion.terms))
    _, original, text, copies = np.unique(fingerprints, return_index=True, return_inverse=True, return_counts=True)
    shares = 1 / copies[text]
    shares[original] = 1
    return weights * shares * discussion.signed
