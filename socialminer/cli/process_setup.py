"""How every process of the program is set up, before it loads anything heavy."""

import gc
import os


def tune_process() -> None:
    # Jobs run side by side, and their matrices are too small to gain from threads of their own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # Imports and analyses make millions of objects and few cycles; by default, collecting takes a tenth of the time.
    gc.set_threshold(100_000, 20, 20)
