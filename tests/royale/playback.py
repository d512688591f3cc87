"""A stand-in for the server, which plays a recorded battle back to whoever joins: python playback.py TRACE NOTES

It speaks the protocol on the socket that it inherits. The bots' intents change nothing, and are written to NOTES.
"""

import gzip
import json
import queue
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

trace, notes, *options = sys.argv[1:]
header, *lines = map(json.loads, gzip.decompress(Path(trace).read_bytes()).splitlines())
secret = next(option.partition("=")[2] for option in options if option.startswith("--bot-secrets"))
ids = [bot["id"] for bot in header["bots"]]
bots, controllers, answers = {}, [], {}


def send(connection, kind, **content):
    with suppress(ConnectionClosed):
        connection.send(json.dumps({"type": kind, **content}))


def handle(connection):
    port = connection.remote_address[1]
    send(
        connection,
        "ServerHandshake",
        sessionId=str(port),
        variant="Tank Royale",
        version=header["version"],
        gameTypes=[],
    )
    answers[port] = queue.SimpleQueue()
    with suppress(ConnectionClosed):
        for message in map(json.loads, connection):
            if message["type"].endswith("Handshake"):
                assert message["secret"] == secret
                controllers.append(connection) if message["type"].startswith("Controller") else bots.update(
                    {port: connection}
                )
                listed = [{"sessionId": str(each), "host": "localhost", "port": each} for each in list(bots)]
                for controller in controllers:
                    send(controller, "BotListUpdate", bots=listed)
            elif message["type"] == "StartGame":
                threading.Thread(target=play, args=(connection, message), daemon=True).start()
            else:
                answers[port].put(message)


def play(controller, request):
    setup = request["gameSetup"]
    ports = dict(zip(ids, (address["port"] for address in request["botAddresses"]), strict=True))
    for id_, port in ports.items():
        send(bots[port], "GameStartedEventForBot", myId=id_, teammateIds=[], gameSetup=setup)
        while answers[port].get()["type"] != "BotReady":
            pass
    participants = [{"id": id_, "sessionId": str(ports[id_]), "name": "Bot"} for id_ in sorted(ids)]
    send(controller, "GameStartedEventForObserver", gameSetup=setup, participants=participants)
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if line["type"] == "turn":
            wait = 0 if following["type"] == "result" else setup["turnTimeout"] / 1e6
            play_turn(controller, ports, line, wait)
            continue
        when = {"roundNumber": line["round"], "turnNumber": line["turns"]}
        for port, results in zip(ports.values(), line["bots"], strict=True):
            send(bots[port], "RoundEndedEventForBot", **when, results=results)
        send(controller, "RoundEndedEventForObserver", **when, results=line["results"])
        if line["round"] == setup["numberOfRounds"]:
            for port, results in zip(ports.values(), line["bots"], strict=True):
                send(bots[port], "GameEndedEventForBot", numberOfRounds=line["round"], results=results)
            return send(controller, "GameEndedEventForObserver")
        time.sleep(0.1)  # for the answers to the last tick, which do not count
    return None


def play_turn(controller, ports, line, wait):
    when = {"roundNumber": line["round"], "turnNumber": line["turn"]}
    present = {id_: bot for id_, bot in zip(ids, line["bots"], strict=True) if bot}
    for id_, port in ports.items():
        while not answers[port].empty():
            answers[port].get()
        if line["turn"] == 1:
            send(bots[port], "RoundStartedEvent", roundNumber=line["round"])
        if id_ in present and present[id_]["events"] is not None:
            state = present[id_]["state"] | {"isDroid": False, "isDebuggingEnabled": False}
            events = [event | {"turnNumber": line["turn"]} for event in present[id_]["events"]]
            send(bots[port], "TickEventForBot", **when, botState=state, bulletStates=[], events=events)
    states = [bot["state"] | {"id": id_} for id_, bot in present.items()]
    send(
        controller,
        "TickEventForObserver",
        **when,
        botStates=states,
        bulletStates=line["bullets"],
        events=line["events"],
    )
    deadline = time.monotonic() + wait
    for id_ in (id_ for id_, bot in present.items() if bot["state"]["energy"] >= 0 and wait):
        with suppress(queue.Empty), Path(notes).open("a") as file:
            intent = answers[ports[id_]].get(timeout=max(deadline - time.monotonic(), 0))
            given = {key: value for key, value in intent.items() if value is not None}
            print(json.dumps([line["round"], line["turn"], ids.index(id_), given]), file=file)


listener = socket.socket(fileno=0)
assert listener.getsockname()[0] == "127.0.0.1"
serve(handle, sock=listener).serve_forever()
