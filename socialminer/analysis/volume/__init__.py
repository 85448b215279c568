"""How much was said: coverage, the usual level, peaks, and the timeline that every chart shows."""
