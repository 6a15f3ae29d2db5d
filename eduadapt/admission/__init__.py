"""What every request must pass before a view sees it."""
