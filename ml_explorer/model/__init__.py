"""The document (a Scene) and what follows from it (a Solution)."""
