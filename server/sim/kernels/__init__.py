"""The compiled tick, one file a phase. `tick.py` reads them in order."""
