"""Kernels that find the best tree of each size.

None may call a kernel in another file: the digest in `compile` does not cover this folder.
"""
