"""The timing rules that every command passes through, and the independent audit of a signal log."""
