"""What a report draws of one run, beyond its figures. Recording it slows the run, and changes nothing in it."""
