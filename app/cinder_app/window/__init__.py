"""The sandbox's window: its frame loop, docked panels, menus and input routing."""
