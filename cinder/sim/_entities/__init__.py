"""The entities that are alive: what is built for each, and how an edit changes them."""
