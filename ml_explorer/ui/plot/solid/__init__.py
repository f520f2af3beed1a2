"""Pictures in three dimensions, painted from back to front with QPainter."""
