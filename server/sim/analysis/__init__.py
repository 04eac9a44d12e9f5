"""What is worked out from a world and its records, when someone asks."""
