"""What `World` hands to a researcher: tables, brains, records of lives and pictures."""
