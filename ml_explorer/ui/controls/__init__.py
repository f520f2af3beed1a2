"""The sidebar and the controls in it."""
