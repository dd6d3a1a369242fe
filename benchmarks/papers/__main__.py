"""Run the jobs that have no result yet. Several processes may share one work folder."""

import argparse
import sys
import traceback
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock, Timeout

from . import ablations, chinese, clicks, corpus, headlines, restaurants
from .workspace import MULTILINGUAL, RESULTS, SEED, Workspace, hardware, store

JOBS = corpus.JOBS | restaurants.JOBS | chinese.JOBS | ablations.JOBS | headlines.JOBS | clicks.JOBS
# Jobs that use one trained model take one lock.
_SHARED = {
    "corpus/ours-stronger": "corpus/ours",
    "corpus/ours-unguarded": "corpus/ours",
    "chinese/grounded-guarded": "chinese/grounded",
    "chinese/pretrained-guarded": "chinese/pretrained",
    "pseudo-bias/wo-Pseudo": "by-product/wo-Pseudo",
    "personage/long-inputs": "personage/ours",
} | {n: "headlines/ours" for n in JOBS if n.startswith("gamma/")}


def _run(name: str, space: Workspace, path: Path) -> None:
    with FileLock(space.work / f"{_SHARED.get(name, name).replace('/', '-')}.lock", timeout=0):
        if not path.exists():
            print(f"== {name}", flush=True)
            store(JOBS[name](space) | {"seed": SEED, "hardware": hardware()}, path)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("jobs", nargs="*", default=["*"], help="patterns such as 'corpus/*'")
    parser.add_argument("--data", type=Path, default=Path("data"), help="the public sets")
    parser.add_argument("--work", type=Path, default=Path("runs/papers"), help="models and texts")
    parser.add_argument("--list", action="store_true", help="show each job, and whether it is done")
    parser.add_argument("--quick", action="store_true", help="a few steps; results stay in --work")
    parser.add_argument("--chinese", default=MULTILINGUAL, help="a backbone that knows Chinese")
    args = parser.parse_args()
    work = args.work / "quick" if args.quick else args.work
    space = Workspace(args.data, work, args.quick, args.chinese)
    space.work.mkdir(parents=True, exist_ok=True)
    results, failed = space.work / "results" if args.quick else RESULTS, []
    for name in dict.fromkeys(
        name for pattern in args.jobs for name in JOBS if fnmatch(name, pattern)
    ):
        path = results / f"{name}.json"
        if args.list:
            print("done" if path.exists() else "open", name)
            continue
        try:
            _run(name, space, path)
        except Timeout:
            continue  # another process has it
        except Exception:  # the hours of the other jobs need not wait for this one's mending
            traceback.print_exc()
            failed.append(name)
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
