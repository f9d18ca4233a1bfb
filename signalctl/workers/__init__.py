"""Calls in other processes, on this machine or a Ray cluster. Nothing here knows of traffic."""
