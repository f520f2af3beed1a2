"""Following, finding, writing and printing lessons."""
