"""The theme and the small widgets that everything else is built from."""
