"""Lessons: short experiments, written as data files, for a class or for one person. `lesson.py` reads them."""
