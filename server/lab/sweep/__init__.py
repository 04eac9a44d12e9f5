"""Sweeps: a grid of knob values, each run on many seeds. docs/lab.md describes them."""
