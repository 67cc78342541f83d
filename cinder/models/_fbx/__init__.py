"""Reads FBX, through ufbx."""
