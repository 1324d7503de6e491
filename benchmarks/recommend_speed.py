"""Time Recommend on a synthetic pair of domains with 800 features."""

import argparse
import time

import numpy as np

from shiftlens.solvers import Domain, recommend

from .measuring import peak_gigabytes, synthetic


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, help="of each domain")
    rows = parser.parse_args().rows
    (S, labels), (T, truth) = (synthetic(rows, 800, domain) for domain in range(2))
    wall, cpu = time.perf_counter(), time.process_time()
    found = recommend(Domain("source", S.astype(float), labels), T.astype(float))
    print(
        f"{time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU, "
        f"peak memory {peak_gigabytes():.2f} GB; {found.candidates[0]['title']} "
        f"labels {np.mean(found.predictions == truth):.1%} right"
    )


if __name__ == "__main__":
    main()
