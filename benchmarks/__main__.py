"""Runs the suites, each in a process of its own, and rewrites their figures in docs/performance.md and the README."""

import argparse
import os
import pkgutil
import subprocess
import sys
import time
import traceback

from benchmarks import readme, report, suites
from benchmarks.harness import Figure, in_a_fresh_process
from benchmarks.plot import plot

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]
ON_REQUEST = ["estimate", "techniques"]  # each takes many minutes, and has no target


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    choices = f"any of {', '.join(SUITES)}; default: all but {', '.join(ON_REQUEST)}"
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=choices)
    parser.add_argument("--dry-run", action="store_true", help="print the figures, and rewrite nothing")
    options = parser.parse_args()
    chosen = options.suites or [name for name in SUITES if name not in ON_REQUEST]
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"no suite {', '.join(unknown)}; the suites are {', '.join(SUITES)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # imports would be timed at their slowest
    subprocess.run([sys.executable, "-m", "seatwise", "compile"], check=True)  # or CP-SAT would stand in for us
    faults = [fault for name in chosen for fault in run(name, write=not options.dry_run)]
    if not options.dry_run:
        readme.write()
        plot(report.PAGE.with_suffix(".svg"))
    if faults:
        sys.exit("\n".join(["\nFailed or missed:", *faults]))
    print("\nNo target was missed.")


def run(name: str, write: bool) -> list[str]:
    """Run one suite. Returns a line for each missed target, or for its failure, which does not stop the others."""
    print(f"\n{name}", flush=True)
    started = time.perf_counter()
    try:
        method, results = in_a_fresh_process(report.measure, name)
    except Exception as error:
        traceback.print_exc()
        return [f"{name}: {error!r}"]
    print(f"{name} took {time.perf_counter() - started:.0f} s", flush=True)
    if write:
        report.write(name, method, results)
    return [report.judged(result) for result in results if isinstance(result, Figure) and result.met is False]


if __name__ == "__main__":
    main()
