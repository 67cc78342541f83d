"""Benchmarks, run by `python launch.py bench`. Each module registers its own."""
