"""The user's own work: opening, importing and saving it."""
