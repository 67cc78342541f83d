"""The Dask cluster that `--scheduler` names, as an executor for replays."""

import contextlib
import logging
from collections.abc import Iterator
from concurrent.futures import Executor

from cinder import BadValueError, printable

_PATIENCE = 5  # seconds


@contextlib.contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        cure = "Install it with `pip install cinder-sandbox[cluster]`."
        raise BadValueError(f"--scheduler needs Dask's `distributed` package. {cure}") from None
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        cure = "Start one with `dask scheduler`, and give the address that it prints."
        raise BadValueError(
            f"--scheduler {printable(address)}: no scheduler answers there ({printable(error)}). {cure}"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            cure = f"Start one with `dask worker {printable(address)}`."
            raise BadValueError(f"--scheduler {printable(address)}: it has no workers. {cure}") from None
        # Dask would otherwise answer a job that it has seen before with the old result.
        yield client.get_executor(pure=False)
