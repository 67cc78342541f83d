"""The `cinder` command and the sandbox's window. Private: games use the `cinder` package."""
