"""Readers of the files that teachers bring. They touch no database."""
