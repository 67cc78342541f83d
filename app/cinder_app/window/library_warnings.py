"""Shows the warnings that the library logs, which the user of a window would never see on stderr."""

import logging
from collections import deque

from cinder_panels.state.notices import Notices


class LibraryWarnings(logging.Handler):
    """Collects warnings from any thread, until it is closed."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._waiting: deque[str] = deque()
        logging.getLogger("cinder").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        """Keeps a warning for `tell`."""
        self._waiting.append(record.getMessage())

    def tell(self, notices: Notices) -> None:
        """Shows each warning that the Log does not have yet. A file warns whenever it is read."""
        while self._waiting:
            text = self._waiting.popleft()
            if all(text != entry.text for entry in notices.log.entries):
                notices.tell(text, is_error=True)

    def close(self) -> None:
        """Stops collecting."""
        logging.getLogger("cinder").removeHandler(self)
        super().close()
