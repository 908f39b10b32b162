"""The command `gpcore run`."""

import argparse
import sys
from pathlib import Path

from gpcore import progress
from gpcore.batch.running import SUMMARY, TASK, run
from gpcore.batch.summary import CONCERNS, FAILED, OK
from gpcore.errors import InputError

_MOST_REASONS = 10


def main(words: list[str]) -> int:
    """The exit status: 1 if any file failed, 2 if nothing could be run, 130 if interrupted."""
    parser = argparse.ArgumentParser(
        prog="gpcore run", description="Apply a saved analysis to other files."
    )
    parser.add_argument("analysis", type=Path, help="a saved analysis (.gp)")
    parser.add_argument("files", nargs="+", metavar="file", help="a table with the same columns")
    parser.add_argument(
        "--out", required=True, type=Path, help=f"the folder for {SUMMARY} and the reports"
    )
    parser.add_argument("--by", metavar="COLUMN", help="analyse each of its values apart")
    parser.add_argument("--jobs", type=int, default=1, help="processes; -1 for one on each core")
    parser.add_argument("--search", action="store_true", help="search for the form of model afresh")
    parser.add_argument(
        "--forecast", type=int, default=0, metavar="STEPS", help="write forecasts.csv"
    )
    parser.add_argument(
        "--no-reports", dest="reports", action="store_false", help="write no reports"
    )
    arguments = parser.parse_args(words)
    try:
        with progress.watch(_Meter()):
            summary = run(**vars(arguments))
    except InputError as error:
        print(f"gpcore run: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr)
        return 130
    failures = summary[summary["status"] == FAILED]
    for _, row in failures.head(_MOST_REASONS).iterrows():
        print(
            f"{row['file']} {row.get('group', '')}".strip() + f": {row['reason']}", file=sys.stderr
        )
    ok, concerns = ((summary["status"] == each).sum() for each in (OK, CONCERNS))
    print(f"{ok} ok, {concerns} with concerns, {len(failures)} failed: {arguments.out / SUMMARY}")
    return int(len(failures) > 0)


class _Meter:
    """One line that is rewritten on a terminal, and a line for each tenth in a log."""

    def __init__(self) -> None:
        self.step, self.shown = 1 if sys.stderr.isatty() else 10, -1

    def __call__(self, task: str, fraction: float) -> None:
        percent = int(100 * fraction) // self.step * self.step
        if task == TASK and percent > self.shown:
            self.shown, end = percent, "\r" if self.step == 1 and percent < 100 else "\n"
            print(f"{task}: {percent}%", end=end, file=sys.stderr, flush=True)
