"""From messages to themes, communities and experts."""

import logging
from collections.abc import Callable, Sequence

import numpy as np

from socialminer.mining.conversations import experts
from socialminer.mining.conversations.communities import find_communities
from socialminer.mining.conversations.describe import by_size, describe_communities, describe_themes, find_bridges
from socialminer.mining.conversations.discussion import Discussion, read_discussion
from socialminer.mining.conversations.fitting import Fit, fit_classic, fit_default, tensor_entries
from socialminer.mining.conversations.tensor import (
    Factors,
    Floats,
    Ints,
    Periods,
    Tensor,
    grouping,
    product,
    split_time,
    suitable_grain,
)
from socialminer.mining.conversations.tuning import DEFAULTS, Tuning
from socialminer.mining.conversations.types import NO_THEME, ConversationFindings, Message, Settings

log = logging.getLogger(__name__)

STEPS = 4


def analyse_conversations(
    messages: Sequence[Message],
    settings: Settings,
    progress: Callable[[int, int], None] = lambda done, total: None,
    tuning: Tuning = DEFAULTS,
) -> ConversationFindings:
    if all(message.outside for message in messages):
        return ConversationFindings(0, "day", "There are no articles to analyse.", "engagement", [], [], [], [])
    classic = settings.method == "classic"
    discussion = read_discussion(messages, tuning.words, stop_words=settings.stop_words, keep_signatures=classic)
    days = [None if message.outside else message.day for message in messages]
    periods = split_time(days, "day" if classic else suitable_grain(days))
    progress(1, STEPS)

    caveat = find_caveat(discussion, tuning.words.short)
    # Whoever names a rank gets that many themes, along with the caveat.
    fits = fit_tensors(discussion, periods, settings, tuning) if settings.rank or not caveat else []
    themes = [theme for fit in fits for theme in describe_themes(discussion, periods, fit)]
    if not caveat and not themes:
        caveat = NO_THEME
    progress(2, STEPS)

    if classic or not (fits or settings.rank or discussion.is_reply.any()):
        labels = by_size(queried_communities(discussion, fits))
    else:
        labels = by_size(find_communities(discussion, settings.rank, tuning.communities))
    communities, bridges = describe_communities(discussion, labels), find_bridges(discussion, labels)
    progress(3, STEPS)

    if caveat:
        ranked_by, scores = experts.plain_scores(discussion)
    else:
        ranked_by = "expertise"
        scores = experts.importance_scores(fits) if classic else experts.expert_scores(discussion, fits)
    lists = [t.authors + t.recipients for t in themes] + [c.members for c in communities]
    named = {entry.name for entries in lists + [bridge.connectors for bridge in bridges] for entry in entries}
    people = (
        experts.describe_people(discussion, fits, labels, scores, named, tuning.hits_steps) if discussion.people else []
    )
    return ConversationFindings(
        int(discussion.inside.sum()), periods.grain, caveat, ranked_by, themes, communities, bridges, people
    )


def fit_tensors(discussion: Discussion, periods: Periods, settings: Settings, tuning: Tuning = DEFAULTS) -> list[Fit]:
    fits = []
    for entries in tensor_entries(discussion, periods):
        if settings.method == "classic":
            fit = fit_classic(discussion, entries, settings.rank, tuning.classic)
        else:
            fit = fit_default(discussion, entries, periods, settings.rank, tuning.themes)
        if fit:
            fits.append(fit)
            if not fit.factors.converged:
                log.warning("the factors of the %s did not settle, so their themes are approximate", entries.name)
    return fits


def queried_communities(discussion: Discussion, fits: Sequence[Fit]) -> Ints:
    """Section 6.5: each thread goes to the factor closest to its replies. Without any replies, the posts serve."""
    if not fits:
        return np.full(len(discussion.openers), -1)
    fit = fits[-1]
    rows = fit.entries.listed(fit.values)
    return closest_factors(rows, discussion.thread[fit.entries.message], len(discussion.openers), fit.factors)


def find_caveat(discussion: Discussion, short: int) -> str:
    """Why factors would mislead here (section 5.1 of the paper), or nothing."""
    written = discussion.per_person(discussion.signed)
    if not written.any():
        return "No article names its author or outlet, so there is nobody to rank."
    once, writers = np.count_nonzero(written == 1), np.count_nonzero(written)
    # Every forum has a long tail of visitors. They only drown the regulars when they write much of it.
    if once > writers / 2 and once > written.sum() / 3:
        return f"Most authors post only once ({once:,} of {writers:,}), which is too little to show what they know."
    lengths = discussion.lengths[discussion.signed]
    if (mean := lengths.sum() / max(np.count_nonzero(lengths), 1)) < short:
        return f"The texts are too short to show what their authors know: {mean:.0f} telling words each, on average."
    return ""


def tensor_query(rows: Tensor, conversation: Ints, count: int, factors: Factors) -> Floats:
    """(count, rank): the least-squares coefficients of equation 13, for the tensor of each conversation's rows.

    Solved by the normal equations. The inner product of two rank-one tensors is the product of their modes' inner
    products, and that of a conversation with one needs only its own cells, so no tensor is ever written out.
    """
    overlaps = grouping(conversation, count) @ (factors.at(rows.keys) * (rows.values @ factors.modes[-1]))
    gram = product([(mode.T @ mode).astype(np.float64) for mode in factors.modes])
    return overlaps @ np.linalg.pinv(gram, rcond=1e-6, hermitian=True)


def closest_factors(rows: Tensor, conversation: Ints, count: int, factors: Factors) -> Ints:
    """For each conversation the factor with the largest coefficient, or -1 if it has nothing in common with any."""
    coefficients = tensor_query(rows, conversation, count, factors)
    return np.where(coefficients.any(axis=1), coefficients.argmax(axis=1), -1)
