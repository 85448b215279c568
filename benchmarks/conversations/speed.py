"""ALS against pyttb's cp_als, from the same start: agreement on small tensors, time at the paper's two sizes.

    python -m benchmarks.conversations.speed PYTHON_WITH_PYTTB

Run it with OMP_NUM_THREADS=1 on an idle machine. Our time includes the set-up, spread over a full run; pyttb has next
to none, so a few of its iterations are enough.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.parafac import parafac, random_start
from socialminer.mining.conversations.tensor import Floats, Ints, Tensor, product, row_of_cells
from socialminer.mining.conversations.tuning import ClassicSettings

FULL_RUN = 50
# Shape with terms last, messages, and non-zero cells (section 6.1).
PAPER = {
    "posts": ((4_600, 650, 22_500), 71_500, 4_400_000),
    "replies": ((16_800, 3_800, 900, 11_800), 260_000, 1_600_000),
}
SMALL = {"small, 3 modes": ((30, 20, 60), 300, 3_000), "small, 4 modes": ((15, 12, 10, 60), 500, 3_000)}


def invented_tensor(shape: tuple[int, ...], messages: int, cells: int) -> Tensor:
    """People and terms follow Zipf's law; days are uniform."""
    generator = np.random.default_rng(0)

    def zipf(size: int, count: int) -> Ints:
        shares = 1 / (np.arange(size) + 10)
        return generator.permutation(size)[generator.choice(size, count, p=shares / shares.sum())].astype(np.int32)

    keys = [*(zipf(size, messages) for size in shape[:-2]), generator.integers(shape[-2], size=messages)]
    values = sparse.csr_array((messages, shape[-1]), dtype=np.float32)
    tensor = Tensor.from_rows(keys, shape[:-1], values)
    while (missing := cells - tensor.values.nnz) > cells / 1000:
        where = generator.integers(messages, size=missing, dtype=np.int32), zipf(shape[-1], missing)
        values += sparse.csr_array((generator.gamma(4, 1, missing).astype(np.float32), where), values.shape)
        tensor = Tensor.from_rows(keys, shape[:-1], values)
    return tensor


def run_peer(python: str, tensor: Tensor, start: list[Floats], iterations: int) -> dict[str, Floats]:
    rows = row_of_cells(tensor.values)
    subscripts = np.column_stack([*(key[rows] for key in tensor.keys), tensor.values.indices])
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder, "given.npz"), Path(folder, "answer.npz")
        modes = {f"mode{n}": mode for n, mode in enumerate(start)}
        np.savez(given, subscripts=subscripts, values=tensor.values.data, shape=tensor.shape, **modes)
        subprocess.run([python, Path(__file__).with_name("pyttb_peer.py"), given, answer, str(iterations)], check=True)
        return dict(np.load(answer))


def compare(python: str, name: str, tensor: Tensor, rank: int, iterations: int) -> None:
    start = random_start(tensor.shape, rank)
    ours = parafac(tensor, start, ClassicSettings(iterations=iterations, tolerance=0))
    peer = run_peer(python, tensor, start, iterations)
    cosines = np.abs(product([mode.T @ peer[f"mode{n}"] for n, mode in enumerate(ours.modes)]))
    print(f"{name}, {tensor.values.nnz:,} cells: fit {ours.fit:.6f}, pyttb {peer['fit']:.6f};", end=" ")
    print(f"least congruence of a factor with pyttb's {cosines.max(axis=1).min():.4f}")
    for label, clock, threads, theirs in (
        ("CPU time, one thread", time.process_time, 1, peer["cpu"] / iterations),
        ("elapsed time, all cores", time.perf_counter, 0, peer["elapsed"] / iterations),
    ):
        began = clock()
        parafac(tensor, start, ClassicSettings(iterations=FULL_RUN, tolerance=0), threads=threads)
        seconds = (clock() - began) / FULL_RUN
        print(f"  {label}: {seconds * 1000:.1f} ms an iteration, pyttb {theirs * 1000:.1f}: {theirs / seconds:.0f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", help="an interpreter that can import pyttb")
    parser.add_argument("--iterations", type=int, default=5, help="at the paper's sizes")
    args = parser.parse_args()
    for name, size in SMALL.items():
        compare(args.python, name, invented_tensor(*size), 4, 30)
    for name, size in PAPER.items():
        compare(args.python, name, invented_tensor(*size), 25, args.iterations)
    print(f"Peak memory, making the tensors included: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    main()
