"""Runs, metrics, statistics, batches and retiming."""
