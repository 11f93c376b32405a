"""Runs the suites, each in a process of its own, and rewrites their part of docs/performance.md."""

import argparse
import multiprocessing
import os
import pkgutil
from concurrent.futures import ProcessPoolExecutor

from benchmarks import report, suites
from benchmarks.harness import MissingCases

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; default: all")
    chosen = parser.parse_args().suites or SUITES
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"no suite {', '.join(unknown)}; the suites are {', '.join(SUITES)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # imports would be timed at their slowest
    for name in chosen:
        print(f"\n{name}", flush=True)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            try:
                report.write(name, *process.submit(report.measure, name).result())
            except MissingCases as missing:
                print(f"skipped: {missing}")
    report.plot()


if __name__ == "__main__":
    main()
