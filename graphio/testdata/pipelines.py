"""Write one table of links and one of nodes as pandas, polars, DuckDB and Spark do, into pipelines/ beside this file.

Needs pandas, pyarrow, polars, duckdb and pyspark. Every file named links* must equal links.csv, and nodes* nodes.csv.
"""

import random
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
from pyspark.sql import SparkSession

OUT = Path(__file__).parent / "pipelines"


def make_tables() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Links with runs of booleans and of ids, a gap and awkward text; nodes with every kind of column."""
    draw = random.Random(1)
    pairs = sorted({(draw.randrange(12), draw.randrange(12, 24) - draw.randrange(9)) for _ in range(70)})
    links = pd.DataFrame(pairs, columns=["source", "target"])
    links["linked"] = [i < 21 or i > 30 and i % 5 > 0 for i in links.index]
    links["weight"] = [draw.randrange(1, 9) / 4 for _ in pairs]
    links["time"] = [datetime(2024, 3, 1) + timedelta(hours=7 * i) for i in links.index]
    links["note"] = [None if i % 3 else 'a "b", c' for i in links.index]
    nodes = pd.DataFrame({"id": range(24), "size": [None if i == 5 else i / 2 for i in range(24)]})
    nodes["tags"] = [["red", "tall", "old"][: 1 + i % 3] for i in nodes.index]
    nodes["embedding"] = [None if i == 7 else [draw.randrange(-8, 9) / 8 for _ in range(4)] for i in nodes.index]
    return links, nodes


def write_pandas(links: pd.DataFrame, nodes: pd.DataFrame) -> None:
    links.to_csv(OUT / "links.csv", index=False)
    nodes.to_csv(OUT / "nodes.csv", index=False)
    for version in ("1.0", "2.0"):
        for codec in ("none", "snappy", "gzip", "brotli", "lz4", "zstd"):
            path = OUT / f"links-pandas-{codec}-{version[0]}.parquet"
            links.to_parquet(path, compression=codec, data_page_version=version, store_schema=False)
        small = {"data_page_version": version, "data_page_size": 100, "write_batch_size": 7, "use_dictionary": False}
        nodes.set_index("id").to_parquet(OUT / f"nodes-pandas-{version[0]}.parquet", **small)
    encodings = {
        "source": "DELTA_BINARY_PACKED",
        "target": "BYTE_STREAM_SPLIT",
        "weight": "BYTE_STREAM_SPLIT",
        "note": "DELTA_BYTE_ARRAY",
    }
    narrow = links.astype({"source": "uint8", "target": "int32", "weight": "float16"})
    narrow.to_parquet(OUT / "links-pandas-encodings.parquet", use_dictionary=False, column_encoding=encodings)
    links.set_index(["source", "target"]).to_parquet(OUT / "links-pandas-index.parquet", row_group_size=40)
    links.to_parquet(OUT / "links-pandas-hive", partition_cols=["linked"], basename_template="part-{i}.parquet")
    links.to_json(OUT / "links-pandas.jsonl", orient="records", lines=True, date_format="iso")
    nodes.to_json(OUT / "nodes-pandas.jsonl", orient="records", lines=True)


def write_polars(links: pd.DataFrame, nodes: pd.DataFrame) -> None:
    frame = pl.from_pandas(links)
    for codec in ("uncompressed", "snappy", "gzip", "brotli", "lz4", "zstd"):
        frame.write_parquet(OUT / f"links-polars-{codec}.parquet", compression=codec)
    frame.write_csv(OUT / "links-polars.csv")
    frame.write_ndjson(OUT / "links-polars.jsonl")
    arrays = pl.from_pandas(nodes).with_columns(pl.col("embedding").cast(pl.Array(pl.Float32, 4)))
    arrays.write_parquet(OUT / "nodes-polars.parquet")


def write_duckdb(links: pd.DataFrame, nodes: pd.DataFrame) -> None:
    db = duckdb.connect()
    db.register("links", links)
    db.register("nodes", nodes)
    for version in ("v1", "v2"):
        for codec in ("uncompressed", "snappy", "gzip", "brotli", "lz4", "zstd"):
            path = OUT / f"links-duckdb-{codec}-{version}.parquet"
            db.execute(f"copy links to '{path}' (compression {codec}, parquet_version {version})")
        db.execute(f"copy nodes to '{OUT}/nodes-duckdb-{version}.parquet' (parquet_version {version})")
    db.execute(f"copy links to '{OUT}/links-duckdb-hive' (format csv, partition_by linked)")
    for ending in ("csv", "json"):
        db.execute(f"copy nodes to '{OUT}/nodes-duckdb.{ending}'")


def write_spark() -> None:
    spark = SparkSession.builder.master("local[1]").config("spark.sql.session.timeZone", "UTC").getOrCreate()
    links = spark.read.csv(str(OUT / "links.csv"), header=True, inferSchema=True, escape='"')
    links = links.withColumn("weight", links.weight.cast("decimal(20,4)"))
    nodes = spark.read.parquet(str(OUT / "nodes-duckdb-v1.parquet"))
    for version in ("v1", "v2"):
        options = {"parquet.writer.version": version}
        for codec in ("none", "snappy", "gzip", "lz4", "lz4_raw", "zstd"):
            links.write.options(**options).parquet(str(OUT / f"links-spark-{codec}-{version}"), compression=codec)
        nodes.repartition(2).write.options(**options).parquet(str(OUT / f"nodes-spark-{version}"))
    padded = links.withColumn("note", links.note.substr(0, 0)).na.fill("long " * 60_000, ["note"])
    padded.write.parquet(str(OUT / "links-spark-lz4-large"), compression="lz4")  # a page of several blocks
    links.repartition(3).write.csv(str(OUT / "links-spark-csv"), header=True, compression="gzip")
    links.repartition(2).write.partitionBy("linked").json(str(OUT / "links-spark-json"))
    for part in list(OUT.glob("*-spark-*/*")):  # without checksums, and with names that are the same each time
        if part.suffix == ".crc":
            part.unlink()
        elif part.name.startswith("part-"):
            part.rename(part.with_name(part.name[:10] + part.name[part.name.index(".") :]))


shutil.rmtree(OUT, ignore_errors=True)
OUT.mkdir()
tables = make_tables()
write_pandas(*tables)
write_polars(*tables)
write_duckdb(*tables)
write_spark()
