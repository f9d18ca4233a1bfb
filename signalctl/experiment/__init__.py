"""A study that trains policies first, and judges each method over its training seeds."""
