"""Simulated content for the demo."""
