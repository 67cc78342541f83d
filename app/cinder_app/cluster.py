"""The Dask cluster that `--scheduler` names, as an executor for replays."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from typing import Any

from cinder import BadValueError, CinderError, printable

_PATIENCE = 5  # seconds


class _Explaining(Executor):
    """Turns whatever goes wrong on the cluster into a `CinderError` that names it."""

    def __init__(self, executor: Executor, address: str) -> None:
        self._executor, self._address = executor, address

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        outer = Future[Any]()

        def fail(error: BaseException) -> None:
            what = printable(str(error).partition("\n")[0] or type(error).__name__)
            cure = "Check that it is running, and that its workers have this release of Cinder."
            outer.set_exception(
                CinderError(f"the cluster at {printable(self._address)} failed ({what}). {cure}")
            )

        def finish(inner: Future[Any]) -> None:
            with contextlib.suppress(InvalidStateError):  # it was cancelled meanwhile
                if (
                    error := ConnectionError("it dropped a replay")
                    if inner.cancelled()
                    else inner.exception()
                ):
                    fail(error)
                else:
                    outer.set_result(inner.result())

        try:
            inner = self._executor.submit(fn, *args, **kwargs)
        except Exception as error:  # Dask has no base class for its errors
            fail(error)
        else:
            inner.add_done_callback(finish)
            outer.add_done_callback(lambda _: outer.cancelled() and inner.cancel())
        return outer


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
        yield _Explaining(client.get_executor(pure=False), address)
