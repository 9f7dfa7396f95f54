"""With this folder on its path, Python notes and refuses each attempt to reach another machine."""

import os
import sys
from pathlib import Path

HERE = (None, "", "localhost", "127.0.0.1", "::1")


def refuse(event, arguments):
    match event, arguments:
        case "socket.connect" | "socket.sendto", (_, (host, *_)):
            pass
        case "socket.getaddrinfo" | "socket.gethostbyname", (host, *_):
            pass
        case _:
            return
    if host not in HERE:
        with Path(os.environ["OUTSIDE_ATTEMPTS"]).open("a") as attempts:
            attempts.write(f"{sys.argv[:3]} {event} {host}\n")
        raise OSError("There is no network.")


sys.addaudithook(refuse)
