"""The loop of an experiment: a first design, where to measure next, and the best so far."""
