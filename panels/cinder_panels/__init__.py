"""The editor's ImGui panels, one a module, over the state in `editor`. Private to the sandbox."""
