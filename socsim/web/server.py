"""The web server. It has one page and one WebSocket, and answers only its own page on this machine."""

from __future__ import annotations

import asyncio
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from socsim.errors import InputError
from socsim.web.scenario import Scenario
from socsim.web.served import ServedWorkload
from socsim.web.updater import Viewer

_LOOPBACK = "127.0.0.1"
# Any other name may be a stranger's, which DNS rebinding has pointed at this machine.
_HOST_NAMES = (_LOOPBACK, "localhost")
MAX_MESSAGE_BYTES = 65_536


def serve(scenario: Scenario, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until the process is interrupted. `on_ready` gets the page's address. Port 0 is any free port."""
    try:
        (listener,) = bind_sockets(port, _LOOPBACK)
    except OSError as error:
        cause = f"cannot listen on this port: {error.strerror}"
        raise InputError(cause, "Choose another, or leave the option out", f"--port {port}") from None
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with listener, suppress(KeyboardInterrupt):
        asyncio.run(_serve(scenario, listener, on_ready))


async def _serve(scenario: Scenario, listener: socket.socket, on_ready: Callable[[str], None]) -> None:
    with closing(ServedWorkload(scenario)) as served:
        await served.open()
        token = secrets.token_urlsafe(24)
        application = Application(
            [("/", _Page), ("/socket", _Socket)],
            default_handler_class=_Guarded,
            served=served,
            token=token,
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            log_function=lambda handler: None,  # a request's address holds the token
        )
        HTTPServer(application, max_body_size=MAX_MESSAGE_BYTES).add_socket(listener)
        on_ready(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/?token={token}")
        await asyncio.Event().wait()


class _Guarded(RequestHandler):
    """The token stays in the address. A cookie would also go to every other server on this machine."""

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")

    def prepare(self) -> None:
        request, token = self.request, self.settings["token"].encode()
        own_origin = f"http://{request.host}"
        if request.host_name not in _HOST_NAMES or request.headers.get("Origin", own_origin) != own_origin:
            self._refuse(403, "This server answers only its own page, on this machine.")
        elif not secrets.compare_digest(request.query_arguments.get("token", [b""])[0], token):
            self._refuse(
                403, "The token is missing or wrong. Open the whole address that 'socsim serve' printed."
            )
        elif type(self) is _Guarded:
            self._refuse(404, "There is no such page.")

    def _refuse(self, status: int, sentence: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(sentence)


class _Page(_Guarded):
    def get(self) -> None:
        self.write(self.settings["served"].updater.page())


class _Socket(_Guarded, WebSocketHandler):
    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self._viewer, updater = Viewer(self._send), self.settings["served"].updater
        updater.viewers.add(self._viewer)
        updater.update()

    def on_message(self, message: str | bytes) -> None:
        self.settings["served"].receive(message, self._viewer)

    def on_close(self) -> None:
        self.settings["served"].updater.viewers.discard(self._viewer)

    def _send(self, message: dict[str, Any]) -> None:
        with suppress(WebSocketClosedError):
            # A tab may close while the message is on its way, and that is no error.
            self.write_message(message).add_done_callback(lambda sent: sent.cancelled() or sent.exception())
