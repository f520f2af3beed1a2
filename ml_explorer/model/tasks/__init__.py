"""Transcription and translation, each done by least squares on examples that come with the program."""
