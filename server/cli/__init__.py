"""The `terrarium` command."""
