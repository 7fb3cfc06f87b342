"""The Spark driver of gravlink, which copies it into a scratch folder and submits it.

The rank step runs the Go worker on the executors, which write its rows to a Hadoop URI or send them to that folder.
The fetch and publish steps run in local mode, and copy files between that folder and a Hadoop URI.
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
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from pyspark.sql import DataFrame, Observation, SparkSession, functions

JavaObject: TypeAlias = Any  # py4j has no types for them

SCRATCH = Path(__file__).parent
WORKER, JOB = "gravlink-worker", "gravlink-job"


def hadoop_path(spark: SparkSession, *pieces: JavaObject | str | None) -> JavaObject:
    jvm: Any = spark.sparkContext._jvm
    return jvm.org.apache.hadoop.fs.Path(*pieces)


def file_system(spark: SparkSession, path: JavaObject) -> JavaObject:
    return path.getFileSystem(spark.sparkContext._jsc.hadoopConfiguration())


class Destination:
    """A folder at a Hadoop URI, which appears whole or not at all."""

    def __init__(self, spark: SparkSession, uri: str) -> None:
        self.new_path = partial(hadoop_path, spark)
        self.path = self.new_path(uri)
        self.fs = file_system(spark, self.path)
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

    def write_on_executors(self, chunks: DataFrame, separator: str, ending: str) -> dict[int, tuple[int, str]]:
        """Return the last row of each part, which is all that reaches the driver."""
        observed, folder = Observation(), self.new_path(self.staging, "parts")
        last = functions.collect_list(functions.when(chunks.position < 0, functions.struct("*")))
        lines = chunks.observe(observed, last.alias("last")).where("position >= 0")
        lines.select(functions.unbase64("data").cast("string")).write.option("maxRecordsPerFile", 0).text(
            folder.toString(), compression="none", lineSep=separator
        )
        summaries = {part: (position, data) for part, position, data in observed.get["last"]}
        files = {file.getPath().getName()[:10]: file.getPath() for file in self.fs.listStatus(folder)}
        for name in (f"part-{part:05d}" for part, (position, _) in summaries.items() if ~position > 0):
            if name not in files or not self.fs.rename(files[name], self.new_path(self.staging, name + ending)):
                raise OSError(f"{name} is missing; all executors must reach {self.path.toString()}, or give a path")
            self.fs.delete(self.new_path(self.staging, f".{name}{ending}.crc"), False)  # of the local file system
        self.fs.delete(folder, True)
        return summaries

    def commit(self) -> None:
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


def collect(chunks: DataFrame) -> dict[int, tuple[int, str]]:
    """Save the rows in the scratch folder, but return the last of each part."""
    folder, summaries = SCRATCH / "chunks", {}
    folder.mkdir()
    # The shuffle makes all parts run at once, and regroups their rows into pieces that fit the driver.
    for part, position, data in chunks.repartition("part", "position").toLocalIterator():
        if position < 0:
            summaries[part] = position, data
        else:
            (folder / f"{part}-{position}").write_text(data)
    return summaries


def rank(spark: SparkSession, parts: int, separator: int, ending: str, destination: Destination | None) -> None:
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
        f"SELECT TRANSFORM(id, {parts:d}, {cores:d}, {separator:d}) {tabs} USING './{WORKER} spark-worker' "
        f"AS (part INT, position INT, data STRING) {tabs} FROM range(0, {parts:d}, 1, {parts:d})"
    )
    last = destination.write_on_executors(chunks, chr(separator), ending) if destination else collect(chunks)
    if len(last) < parts:
        raise OSError(f"{parts - len(last)} of {parts} parts came back incomplete")
    (SCRATCH / "parts").write_text(json.dumps([{"Chunks": ~last[i][0], "Data": last[i][1]} for i in range(parts)]))
    if destination:
        destination.commit()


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
    return re.sub(r"^An error occurred while calling \S+\s+: ", "", message).split("Most recent failure: ")[-1]


def main() -> None:
    request = json.loads((SCRATCH / "request.json").read_bytes())
    threading.Thread(target=stop_with, args=(request["Owner"],), daemon=True).start()
    with SparkSession.builder.getOrCreate() as spark:
        # Every step opens the destination, so that a bad one fails before the work.
        destination = Destination(spark, request["URI"]) if request["URI"] else None
        if request["Step"] == "fetch":
            source, copy = hadoop_path(spark, request["Input"]), hadoop_path(spark, "file", None, request["Copy"])
            file_system(spark, source).copyToLocalFile(False, source, copy, True)
        elif request["Step"] == "rank":
            ending = request["Ending"]
            rank(spark, request["Parts"], request["Separator"], ending, destination if ending else None)
        elif destination:
            destination.upload(SCRATCH / "result")
            destination.commit()


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        (SCRATCH / "cause").write_text(describe(error), encoding="utf-8", errors="replace")
        sys.exit(1)
