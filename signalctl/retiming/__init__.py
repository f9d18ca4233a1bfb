"""Fixed-time plans: a traffic model proposes them, SUMO chooses among them, and fresh seeds judge the choice."""
