"""The evolving world: arrays and rules only, with no I/O."""
