"""Run as a program, this is a Dask cluster whose worker cannot see one folder. It ends with its stdin."""

import os
import sys

import distributed


def hide(folder):
    def refuse(path):
        if isinstance(path, str | bytes | os.PathLike) and os.fsdecode(path).startswith(folder):
            raise FileNotFoundError(2, "not on this machine")

    stat = os.stat
    os.stat = lambda path, **more: refuse(path) or stat(path, **more)
    sys.addaudithook(lambda event, arguments: event == "open" and refuse(arguments[0]))


if __name__ == "__main__":
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        client.run(hide, sys.argv[1])
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
