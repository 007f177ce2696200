"""Kernels that find the best tree of each size. None calls a kernel in another file."""
