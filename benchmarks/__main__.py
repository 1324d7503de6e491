"""Run the named cases, or all. Each has a process of its own, so that its peak memory is its own."""

import argparse
import os
import platform
import subprocess
import sys
from importlib import import_module

CASES = {
    "rdalr-paper-size": "solver_speed",
    "rdalr-caltech": "solver_speed",
    "rdalr-two-sources": "solver_speed",
    "rdalr-preview": "solver_speed",
    "rdalr-trace": "solver_speed",
    "rdalr-protocols": "protocol_speed",
    "gfk-fixed-d": "solver_speed",
    "gfk-automatic-d": "solver_speed",
    "rod-matrix": "solver_speed",
    "gfk-large": "solver_speed",
    "rdalr-wide": "solver_speed",
    "rdalr-tall": "solver_speed",
    "recommending": "solver_speed",
    "many-classes": "solver_speed",
    "wide-sparse": "solver_speed",
    "csv": "solver_speed",
    "wide-csv": "loading",
    "encoder-fidelity": "media_speed",
    "encoding": "media_speed",
    "encoding-memory": "media_speed",
    "gallery": "media_speed",
    "first-window": "window_speed",
    "toy-slider": "window_speed",
    "method-grid": "window_speed",
    "first-answer": "window_speed",
    "accuracy-curve": "window_speed",
    "frame-rates": "window_speed",
    "stalls": "window_speed",
    "stop-to-idle": "window_speed",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python run.py benchmarks", epilog=f"cases: {', '.join(CASES)}")
    parser.add_argument("cases", nargs="*", metavar="CASE")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}")
    if arguments.here:
        case = arguments.cases[0]
        for line in getattr(import_module(f".{CASES[case]}", __package__), case.replace("-", "_"))():
            print(f"  {line}", flush=True)
        return 0
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    failed = False
    for case in arguments.cases or CASES:
        print(case, flush=True)
        failed |= (
            subprocess.run([sys.executable, "-m", "benchmarks", "--here", case], check=False).returncode != 0
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
