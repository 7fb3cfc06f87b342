"""Save the column types and the rows of the Parquet folder argv[1] as JSON in argv[2]."""

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession

with SparkSession.builder.getOrCreate() as spark:
    table = spark.read.parquet(sys.argv[1])
    content = {"Schema": table.schema.simpleString(), "Rows": [row.asDict() for row in table.collect()]}
    Path(sys.argv[2]).write_text(json.dumps(content))
