"""The tensor query of section 6.5: which factor is a conversation most like?"""

import numpy as np

from socialminer.mining.conversations.tensor import Factors, Floats, Ints, Tensor, grouping, product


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
