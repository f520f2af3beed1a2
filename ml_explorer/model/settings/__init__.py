"""The plain values of a Scene. Scene files and lesson steps spell them with these same keys."""
