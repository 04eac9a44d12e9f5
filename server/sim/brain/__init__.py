"""The one owner of a brain's layout: thinking, mutation, and reading and writing brains."""
