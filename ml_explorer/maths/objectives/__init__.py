"""What descent can minimise."""
