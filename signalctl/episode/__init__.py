"""The control loop, one run, its metrics and its recorders."""
