"""Run pyttb's cp_als on a saved tensor and start. speed.py calls this with the peer's own interpreter."""

import sys
import time

import numpy as np
import pyttb


def main(given: str, answer: str, iterations: int) -> None:
    saved = np.load(given)
    shape = tuple(int(size) for size in saved["shape"])
    tensor = pyttb.sptensor(saved["subscripts"], saved["values"].astype(float)[:, None], shape)
    start = pyttb.ktensor([saved[f"mode{n}"].astype(float) for n in range(len(shape))])
    cpu, elapsed = time.process_time(), time.perf_counter()
    model, _, output = pyttb.cp_als(tensor, start.ncomponents, init=start, maxiters=iterations, stoptol=0, printitn=0)
    cpu, elapsed = time.process_time() - cpu, time.perf_counter() - elapsed
    modes = {f"mode{n}": mode for n, mode in enumerate(model.factor_matrices)}
    np.savez(answer, cpu=cpu, elapsed=elapsed, fit=output["fit"], weights=model.weights, **modes)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
