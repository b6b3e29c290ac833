"""Revenue by region, over generated sales. `--udf` adds a step that a GPU cannot take over.

accelrun spark submit examples/spark/sales.py --rows 100000000
"""

import argparse

from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def region_name(number: int) -> str:
    return f"region-{number}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--udf", action="store_true", help="name the regions in Python")
    options = parser.parse_args()

    spark = SparkSession.builder.appName("sales").getOrCreate()
    sales = spark.range(options.rows).select(
        (F.col("id") % 4).alias("region"),
        (F.col("id") % 100).alias("price"),
    )
    revenue = sales.groupBy("region").agg(F.sum("price").alias("revenue"))
    if options.udf:
        name = F.udf(region_name)("region")
    else:
        name = F.concat(F.lit("region-"), F.col("region").cast("string"))
    for row in sorted(revenue.select(name.alias("name"), "revenue").collect()):
        print(row["name"], row["revenue"])
    spark.stop()


if __name__ == "__main__":
    main()
