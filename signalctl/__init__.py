"""Traffic-signal control on SUMO: from induction loops, behind a safety shield."""
