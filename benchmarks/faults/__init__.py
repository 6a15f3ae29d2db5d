"""The fault test: kill servers and fill the disk while students answer, then audit the database."""
