"""k-means: the run, how it is drawn, and what is said of it."""
