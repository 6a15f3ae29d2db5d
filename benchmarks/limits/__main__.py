"""Try each limit just past its value, in a process of its own under a cap on memory and time.

    python -m benchmarks.limits [--cheap] [LIMIT ...]

Pages are called through Django's test client, on a copy of a new SQLite database, and their jobs run in the same
process. Times are those of the pages and jobs, with the parsers that they start. Memory is the process's peak, or a
parser's if that is higher, and includes the client's copies of what it sends.
"""

import argparse
import sys

from benchmarks.measuring import new_site


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("limits", nargs="*", metavar="LIMIT")
    parser.add_argument("--cheap", action="store_true", help="only the cases that CI runs")
    options = parser.parse_args()
    with new_site():
        from benchmarks.limits.running import run_all
        from benchmarks.limits.table import CASES

        chosen = [each for each in CASES if each.limit in options.limits or not options.limits]
        return run_all([each for each in chosen if each.is_cheap or not options.cheap])


if __name__ == "__main__":
    sys.exit(main())
