"""The pictures of a model that classifies."""
