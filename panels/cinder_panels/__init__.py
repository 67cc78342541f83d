"""The editor's ImGui panels, a module or folder each, with their `state` and `widgets`. Private."""
