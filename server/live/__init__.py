"""Worlds that run in a server: the thread that owns each, its pace and its autosaves."""
