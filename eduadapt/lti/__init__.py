"""LTI 1.3: launches from Moodle, Canvas and the like, with their rosters and gradebooks."""
