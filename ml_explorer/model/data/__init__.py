"""Tables in memory: columns, their edits, and made-up data."""
