"""A class: a world for every pupil, in one process. `room.py` is the place to start."""
