"""The parts of `try_platforms.py`."""
