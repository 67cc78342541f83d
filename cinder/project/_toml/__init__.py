"""Writes a document as TOML: afresh, or by changing only what differs in a text that is already there."""
