"""The Spark driver of gravlink, which copies it into a scratch folder and submits it.

The rank step runs the Go worker on the executors and saves its rows in that folder.
The publish step runs in local mode, and only for a Hadoop URI.
Executors need no Python. No text from the user goes into a query.
"""

import json
import os
import re
import shutil
import sys
import threading
import time
import uuid
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

SCRATCH = Path(__file__).parent
WORKER, JOB = "gravlink-worker", "gravlink-job"


class Destination:
    """A folder at a Hadoop URI, which appears whole or not at all."""

    def __init__(self, spark: SparkSession, uri: str) -> None:
        jvm: Any = spark.sparkContext._jvm
        self.new_path = jvm.org.apache.hadoop.fs.Path
        self.path = self.new_path(uri)
        self.fs = self.path.getFileSystem(spark.sparkContext._jsc.hadoopConfiguration())
        self.fs.setWriteChecksum(False)
        self.refuse_existing()
        self.staging = self.new_path(self.path.getParent(), f".gravlink-{uuid.uuid4()}")
        if not self.fs.mkdirs(self.staging):
            raise OSError(f"cannot create {uri}")
        self.fs.deleteOnExit(self.staging)

    def refuse_existing(self) -> None:
        if self.fs.exists(self.path):
            raise FileExistsError(f"{self.path.toString()} already exists, and is never overwritten")

    def upload(self, folder: Path) -> None:
        for file in folder.iterdir():
            self.fs.copyFromLocalFile(self.new_path("file", None, str(file)), self.staging)
        self.refuse_existing()
        if not self.fs.rename(self.staging, self.path):
            raise OSError(f"cannot create {self.path.toString()}")
        # Last, because an object store renames file by file.
        self.fs.create(self.new_path(self.path, "_SUCCESS")).close()


def count_executors(spark: SparkSession) -> int:
    """Wait for the first executor, then until no more arrive."""
    context = spark.sparkContext
    if context._jsc.isLocal():
        return 1
    spark.range(0, 1, 1, 1).collect()
    previous, count = -1, 0
    while count != previous:
        time.sleep(1)
        previous, count = count, len(context._jsc.sc().statusTracker().getExecutorInfos()) - 1  # less the driver
    return max(count, 1)


def rank(spark: SparkSession, parts: int) -> None:
    context = spark.sparkContext
    for name in WORKER, JOB:
        context.addFile((SCRATCH / name).as_uri())

    # Each part loads the graph or model again, so the default is the fewest that use every executor.
    executors = count_executors(spark)
    parts = parts or executors
    all_cores = context.defaultParallelism
    cores = max(all_cores // max(parts, executors), int(context.getConf().get("spark.task.cpus", "1")))
    watch = f"; progress at {context.uiWebUrl}" if context.uiWebUrl else ""
    print(f"gravlink-notice: Spark application {context.applicationId}: executors {executors}, parts {parts}{watch}")

    tabs = r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'"
    chunks = spark.sql(
        f"SELECT TRANSFORM(id, {parts:d}, {cores:d}) {tabs} USING './{WORKER} spark-worker' "
        f"AS (part INT, position INT, data STRING) {tabs} FROM range(0, {parts:d}, 1, {parts:d})"
    )
    folder = SCRATCH / "chunks"
    folder.mkdir()
    # The shuffle makes all parts run at once, and regroups their rows into pieces that fit the driver.
    for part, position, data in chunks.repartition("part", "position").toLocalIterator():
        (folder / f"{part}-{position}").write_text(data)
    (SCRATCH / "parts").write_text(str(parts))


def stop_with(owner: int) -> None:
    """End the application if gravlink is killed before it can do so."""
    try:
        while True:
            os.kill(owner, 0)
            time.sleep(1)
    except ProcessLookupError:
        shutil.rmtree(SCRATCH, ignore_errors=True)
        os._exit(1)


def describe(error: Exception) -> str:
    """Return the worker's own words if it failed, and never a stack trace."""
    message = re.split(r"\n\tat |\nJVM stacktrace", str(error))[0]
    if failure := re.search(r"Subprocess exited with status (\d+)\. Error: (.*?)\s*\.?$", message, re.DOTALL):
        return f"a worker exited with status {failure[1]}: {failure[2].replace('gravlink: error: ', '')}"
    return message.split("Most recent failure: ")[-1]


def main() -> None:
    request = json.loads((SCRATCH / "request.json").read_bytes())
    threading.Thread(target=stop_with, args=(request["owner"],), daemon=True).start()
    with SparkSession.builder.getOrCreate() as spark:
        # Both steps open the destination, so that a bad one fails before the work.
        destination = Destination(spark, request["uri"]) if request["uri"] else None
        if request["step"] == "rank":
            rank(spark, request["parts"])
        elif destination:
            destination.upload(SCRATCH / "result")


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        (SCRATCH / "cause").write_text(describe(error), encoding="utf-8", errors="replace")
        sys.exit(1)
