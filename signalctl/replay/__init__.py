"""Stored runs, played again and saved as an animation."""
