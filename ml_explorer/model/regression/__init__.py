"""Fitting a model, exactly and by descent."""
