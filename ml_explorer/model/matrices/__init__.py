"""The matrix playground: its equations, how each entry comes about, and its edits."""
