"""The evolving terrarium, as a habitat."""
