"""What every part of the product may use. Nothing here knows of any world."""
