"""The commands of the command line, one a module. `cinder_app.cli` lists them.

Each has `add_arguments(parser)` and `run(options)`, which returns an `Exit`, and is imported only when its
command is given. Modules whose names begin with an underscore hold what several commands share.
"""
