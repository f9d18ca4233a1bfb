"""Signals, phases, conflicts, clearances and loop placement, from the scenario's files. Needs no running SUMO."""
