"""A run as a controller would log it, in the Indiana high-resolution format."""
