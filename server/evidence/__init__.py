"""The benchmarks, and the experiments behind the manual's figures."""
