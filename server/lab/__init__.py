"""Headless runs: benchmarks and experiments."""
