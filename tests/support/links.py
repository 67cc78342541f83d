"""Symbolic links, which Windows allows only to an administrator or in its developer mode."""

import contextlib

import pytest


def try_to_link(link, target):
    with contextlib.suppress(OSError):
        link.symlink_to(target)
    return link.is_symlink()  # Wine makes none, and says that it did


def link_or_skip(link, target):
    if not try_to_link(link, target):
        pytest.skip("symbolic links cannot be made here")
