"""Streets, volumes and timing in an engineer's terms, and the SUMO files that stand for them."""
