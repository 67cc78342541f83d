"""Builds the example projects."""
