"""What a window holds besides widgets: the store, its workers, playback and the preferences."""
