"""One moment of a simulation as a picture, for replays and for the environments."""
