"""Readers and writers of question files. They touch no database."""
