"""Users' laws: how they are declared, loaded, run and checked."""
