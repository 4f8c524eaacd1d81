"""A TCP relay on loopback that can fail as a network does."""

import socket
import threading
from contextlib import suppress


class Relay:
    """Passes bytes to a `host:port`. Clients connect to `address`."""

    def __init__(self, target):
        host, port = target.split(":")
        self._target = (host, int(port))
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.down = False
        """New connections are closed at once."""
        self.deaf = False
        """Requests arrive, and their replies are lost."""
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Break the connections that are open."""
        while self._sockets:
            _close(self._sockets.pop())

    def close(self):
        _close(self._listener)
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                if self.down:
                    client.close()
                    continue
                server = socket.create_connection(self._target)
                # Before anything can close them: an error here would end the relay for good.
                for end in (client, server):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets += [client, server]
                for ends in ((client, server, False), (server, client, True)):
                    threading.Thread(target=self._pass, args=ends, daemon=True).start()

    def _pass(self, source, sink, is_reply):
        with suppress(OSError):
            while data := source.recv(65_536):
                if not (is_reply and self.deaf):
                    sink.sendall(data)
        _close(sink)


def _close(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
