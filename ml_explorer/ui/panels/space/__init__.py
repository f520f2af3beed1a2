"""The panel `space`: the rows in three dimensions, for regression and for PCA."""
