"""The Rules panel."""
