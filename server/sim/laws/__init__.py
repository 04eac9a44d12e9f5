"""The built-in laws, a module each."""
