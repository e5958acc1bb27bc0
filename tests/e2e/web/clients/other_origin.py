"""An app's own pages, which come from another origin than the site's."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from flipdeck.wire.addresses import split_address
from tests.support import free_address


@contextmanager
def serving(folder):
    """Gives the origin."""
    address, files = free_address(), partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(split_address(address), files) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}).start()
        try:
            yield f"http://{address}"
        finally:
            server.shutdown()
