"""Reads FILE, fits DEGREE and prints sigma."""
import sys

import numpy as np
import polars as pl

table = pl.read_csv(sys.argv[1])
_, (rss,), *_ = np.polyfit(table["x"].to_numpy(), table["y"].to_numpy(), int(sys.argv[2]), full=True)
print(np.sqrt(rss / len(table)))
