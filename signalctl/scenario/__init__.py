"""What to simulate and under which rules; generators and importers."""
