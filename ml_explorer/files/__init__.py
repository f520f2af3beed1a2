"""Everything that is read from disk or written to it."""

from ml_explorer.common.libraries import prefer_fast_polars

prefer_fast_polars()  # only this package imports polars
