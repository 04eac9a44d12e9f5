"""The state of a world, and the compiled tick that steps it. `tick.py` is the place to start reading."""
