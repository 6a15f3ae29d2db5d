"""Class lists: reading one, and working out what it would change."""
