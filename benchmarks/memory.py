"""Peak memory of `describe` at 1,000 and 10,000 products, for each format, with a report.

    python -m benchmarks.memory -o benchmarks/results/memory.json

A stand-in takes the model's place, since a real one's gigabyte would hide any growth. Linux only.
"""

import argparse
import csv
import json
import platform
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Rows = list[dict[str, str]]
_WORDS = "soft linen weave cut for warm days with horn buttons deep pockets and a long hem".split()
# A child's `ru_maxrss` starts from its parent's, so it reports its own high-water mark.
_MEASURED = """
import re, sys
from benchmarks.stand_in import main
assert main(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def plain_rows(count: int) -> Rows:
    draw = random.Random(0)
    return [
        {
            "sku": f"{number:06}",
            "title": f"Fell Shirt {number}",
            "color": draw.choice(["indigo", "rust", "chalk"]),
            "description": f"<p>The {' '.join(draw.choices(_WORDS, k=60))}.</p>",
        }
        for number in range(count)
    ]


def shopify_rows(count: int) -> Rows:
    """Sorted by size, so that a product's three rows are as far apart as they can be."""
    products = plain_rows(count)
    return [
        {
            "Handle": row["sku"],
            "Title": row["title"] * (size == "S"),
            "Body (HTML)": row["description"] * (size == "S"),
            "Option1 Name": "Size" * (size == "S"),
            "Option1 Value": size,
        }
        for size in "SML"
        for row in products
    ]


def save(path: Path, rows: Rows) -> None:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([list(rows[0]), *(row.values() for row in rows)])
    elif path.suffix == ".xlsx":
        import xlsxwriter  # which stores shared strings, as Excel does

        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for at, cells in enumerate([rows[0], *(row.values() for row in rows)]):
                sheet.write_row(at, 0, list(cells))
    elif path.suffix == ".parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        pq.write_table(pa.Table.from_pylist(rows), path)
    else:
        lines = [json.dumps(rows)] if path.suffix == ".json" else map(json.dumps, rows)
        path.write_text("\n".join(lines), encoding="utf-8")


CASES: dict[str, Callable[[int], Rows]] = {"shopify.csv": shopify_rows}
CASES |= {f"plain.{suffix}": plain_rows for suffix in ("csv", "json", "jsonl", "xlsx", "parquet")}


def measure(name: str, count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as temporary:
        source = Path(temporary, name)
        save(source, CASES[name](count))
        output, page = source.with_stem("out"), source.with_name("page.html")
        options = ["describe", source, "--write-back", "-o", output, "--report", page]
        command = [sys.executable, "-c", _MEASURED, *map(str, options)]
        start = time.perf_counter()
        done = subprocess.run(
            command, capture_output=True, check=True, cwd=Path(__file__).parent.parent
        )
    seconds = time.perf_counter() - start
    return {"peak_mb": round(int(done.stdout) / 1024, 1), "seconds": round(seconds, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path)
    output = parser.parse_args().output
    results: dict[str, object] = {"machine": f"{platform.system()} {platform.machine()}"}
    for name in CASES:
        small, large = measure(name, 1000), measure(name, 10_000)
        growth = round(large["peak_mb"] / small["peak_mb"] - 1, 3)
        results[name] = {"1000": small, "10000": large, "growth": growth}
        print(name, results[name])
    if output:
        output.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
