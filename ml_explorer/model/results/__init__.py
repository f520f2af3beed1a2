"""A solution's figures under their public names."""
