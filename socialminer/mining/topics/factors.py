"""What a method finds, before it is put into words."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Factor:
    members: NDArray[np.intp]  # Positions in the window's documents.
    fits: NDArray[np.floating]  # From 0 to 1, one for each member.
    columns: NDArray[np.integer]  # Positions in the window's stems.
    weights: NDArray[np.floating]  # One for each column.
