"""Many runs: their plan, their store, their statistics and the verdict."""
