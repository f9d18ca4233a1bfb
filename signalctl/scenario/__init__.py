"""What to simulate, and under which rules."""
