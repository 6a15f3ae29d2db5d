"""Storyboards of learning: nested graphs, their conditions, and walks through them."""
