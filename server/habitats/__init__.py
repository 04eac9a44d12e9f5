"""The worlds that a server can run, a folder each."""
