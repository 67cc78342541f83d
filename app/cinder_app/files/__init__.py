"""Opening, saving, autosaving and reloading projects, and the user's preferences."""
