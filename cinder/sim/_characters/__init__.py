"""The player, the placed characters and the crowd."""
