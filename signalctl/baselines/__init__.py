"""The controllers that papers compare with, one per file, each with its source and its departures. None needs torch."""
