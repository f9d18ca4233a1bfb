"""Transfer-aware constrained RL: `learner.py` reads top to bottom, and calls on the rest."""
