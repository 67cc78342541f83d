"""The editor's state, split by job. Panels are handed the parts that they use."""
