"""Laws to run with `--law`, and to copy."""
