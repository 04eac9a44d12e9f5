"""What a world writes down about itself. No law reads any of it."""
