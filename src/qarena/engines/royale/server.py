"""Finding, downloading and starting Tank Royale's server, and joining it."""

import json
import os
import secrets
import shutil
import socket
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qarena.core.machine import cache_folder
from qarena.engines.engine import EngineError
from qarena.engines.java import fetch_jars, find_jdk, java_environment
from qarena.engines.royale.processes import Program, running
from qarena.files import shell

if TYPE_CHECKING:
    from websockets.sync.client import ClientConnection

VERSION = "1.4.0"
ARTIFACT = "robocode-tankroyale-server"
RELEASES = "https://github.com/robocode-dev/tank-royale/releases"
LOOPBACK = "127.0.0.1"
PATIENCE = 60.0
"""The seconds to wait for the server or a bot to start, or for the server's next message."""
POLL_SECONDS = 0.004

Message = dict[str, Any]


def find_server() -> Path:
    """Return the jar in TANK_ROYALE_SERVER if that is set, else the one that `install` downloaded."""
    if chosen := os.environ.get("TANK_ROYALE_SERVER"):
        if not Path(chosen).is_file():
            raise EngineError(f"TANK_ROYALE_SERVER is {chosen}, which is no file. Set it to the server's jar.")
        return Path(chosen).absolute()
    if not _download().is_file():
        raise EngineError(
            "Tank Royale's server is not installed. Set TANK_ROYALE_SERVER to its jar, "
            f"or download it with: {shell.command('install', 'royale')}"
        )
    return _download()


def _download() -> Path:
    return cache_folder().absolute() / "downloads" / f"{ARTIFACT}-{VERSION}.jar"


def install() -> str:
    """Download the server from Maven Central, and return words that say where it is."""
    _download().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_download().parent) as scratch:
        try:
            jars = fetch_jars([f"dev.robocode.tankroyale:{ARTIFACT}:{VERSION}"], Path(scratch))
        except EngineError as error:
            raise EngineError(
                f"{error} You can instead take {ARTIFACT} from {RELEASES}, and set TANK_ROYALE_SERVER to that jar."
            ) from None
        shutil.move(jars[ARTIFACT], _download())
    return f"Tank Royale's server {VERSION} is now {_download()}."


def server_command() -> list[str]:
    """Return the command that starts the server, without its options. Raises EngineError if it cannot run here."""
    if os.name != "posix":
        raise EngineError(
            "On Windows, Tank Royale's server would be open to your whole network, so qarena does not start it. "
            "Use WSL, or export the bot and play it in the game's own window."
        )
    jar = find_server()
    return [str(find_jdk().java), "-Xmx512m", "-XX:+UseSerialGC", "-Djava.awt.headless=true", "-jar", str(jar)]


class Server:
    """A running server. `programs` are all that must stay alive while it is waited for."""

    def __init__(self, url: str, secret: str, program: Program, stack: ExitStack) -> None:
        self.url, self.secret, self.programs, self._stack = url, secret, [program], stack
        self.version = ""

    def join(self, role: str, name: str, **more: Any) -> tuple["ClientConnection", str]:
        """Connect as a "Bot" or a "Controller". Return the connection and its session's id."""
        try:
            from websockets.exceptions import WebSocketException
            from websockets.sync.client import connect
        except ImportError:
            raise EngineError('Tank Royale\'s server needs more packages: pip install "qarena[royale]"') from None
        try:
            connection = self._stack.enter_context(
                connect(
                    self.url, proxy=None, open_timeout=PATIENCE, close_timeout=0.1, max_queue=None, ping_interval=None
                )
            )
        except (OSError, WebSocketException) as error:
            raise self._lost(error) from None
        greeting = self.receive(connection, ["ServerHandshake"])
        self.version = greeting["version"]
        answer = {"sessionId": greeting["sessionId"], "secret": self.secret, "name": name, "version": "1"}
        self.send(connection, f"{role}Handshake", **answer, authors=["qarena"], **({"isDroid": False} | more))
        return connection, greeting["sessionId"]

    def send(self, connection: "ClientConnection", kind: str, **content: Any) -> None:
        """Send one message."""
        from websockets.exceptions import ConnectionClosed

        try:
            connection.send(json.dumps({"type": kind, **content}))
        except ConnectionClosed as error:
            raise self._lost(error) from None

    def receive(
        self,
        connection: "ClientConnection",
        kinds: Sequence[str],
        while_idle: Callable[[], None] = lambda: None,
        late: Callable[[], str] = lambda: "Tank Royale's server sent nothing",
    ) -> Message:
        """Return the next message of one of these kinds. `late` words the error if none comes."""
        from websockets.exceptions import ConnectionClosed

        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            for program in self.programs:
                program.check_running()
            try:
                message: Message = json.loads(connection.recv(POLL_SECONDS))
            except TimeoutError:
                while_idle()
            except ConnectionClosed as error:
                raise self._lost(error) from None
            else:
                if message["type"] in kinds:
                    return message
        raise EngineError(f"{late()} for {PATIENCE:g} s.{self.programs[-1].last_words()}")

    def _lost(self, error: Exception) -> EngineError:
        time.sleep(0.2)  # a dying server may have more to say
        return EngineError(f"The connection to Tank Royale's server failed: {error}.{self.programs[0].last_words()}")


@contextmanager
def serving(given_starts: bool) -> Iterator[Server]:
    """Start a server that only this machine can reach, and only with a new secret.

    Given a port, it would listen on every interface. So it is handed a socket that is already bound to the loopback.
    """
    secret = secrets.token_hex(16)
    options = ["--port=inherit", "--tps=-1", f"--bot-secrets={secret}", f"--controller-secrets={secret}"]
    command = [*server_command(), *options, *(["--enable-initial-position"] if given_starts else [])]
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="qarena-"))
        environment = java_environment() | {"XDG_CONFIG_HOME": home}  # the user's own settings for it stay out of this
        with socket.create_server((LOOPBACK, 0)) as listener:
            url = f"ws://{LOOPBACK}:{listener.getsockname()[1]}"
            program = stack.enter_context(running("The server", command, Path(home), environment, listener.fileno()))
        yield Server(url, secret, program, stack)
