"""The benchmark, a module a section. docs/performance.md has its method and the current figures."""
