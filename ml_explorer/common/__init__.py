"""What every layer may use: text, limits, progress and array types."""
