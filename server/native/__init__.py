"""What all kernels share: vectors, maths, compilation and memory. There is no biology here."""
