"""DuckDB's side of the reading benchmark.

duck.py write FOLDER      writes the files
duck.py FILE [COLUMN]     prints the CPU seconds from FILE to distinct numbered links, and their number
"""

import sys
import time
from pathlib import Path

import duckdb

ROWS = """
    select (pow(random(), 2) * 100000)::bigint as source, (pow(random(), 2) * 100000)::bigint as target,
        round(random() * 5 + 0.1, 3) as weight, timestamp '2024-01-01' + to_seconds((random() * 3e7)::int) as time
    from range(1000000)
"""
COLUMNS = {
    "integers": "source, target",
    "names": "'user' || source as source, 'user' || target as target",
    "weights": "source, target, weight",
    "dates": "source, target, time",
}


def write(folder: Path) -> None:
    db = duckdb.connect(config={"threads": 1})
    db.execute(f"select setseed(0.5); create table links as {ROWS}")
    for name, columns in COLUMNS.items():
        for ending in ("csv", "parquet", "jsonl"):
            db.sql(f"select {columns} from links").query("chosen", f"copy chosen to '{folder / name}.{ending}'")


def read(path: Path, column: str) -> None:
    """Integers stand as their own numbers, and DuckDB lays out no lists of neighbours, which is to its advantage."""
    db = duckdb.connect(config={"threads": 1})  # more threads take more CPU time
    start = time.process_time()
    rows = f"'{path}'"
    if path.stem == "names":
        db.execute(f"create table named as from {rows}")
        names = "select source as name from named union select target from named"
        db.execute(f"create table nodes as select name, (row_number() over ())::int as id from ({names})")
        joined = "named join nodes a on a.name = named.source join nodes b on b.name = named.target"
        rows = f"(select a.id as source, b.id as target from {joined})"
    if column == "time":
        db.execute(f"create table events as from {rows} order by time")
        rows = "events"
    total = ", sum(weight)" if column == "weight" else ""
    ends = "least(source, target), greatest(source, target)"
    db.execute(f"create table links as select {ends}{total} from {rows} where source <> target group by 1, 2")
    seconds = time.process_time() - start
    print(seconds, len(db.table("links")))


if sys.argv[1] == "write":
    write(Path(sys.argv[2]))
else:
    read(Path(sys.argv[1]), "".join(sys.argv[2:]))
