"""A bot for every protocol that misbehaves on request: mock_bot.py PROTOCOL BEHAVIOUR [ARGUMENT].

It copies each line that it reads to stderr, and otherwise plays the leftmost open column.
"""

import os
import signal
import subprocess
import sys
import time

protocol, behaviour, *arguments = sys.argv[1:]


def read():
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    sys.stderr.write(line)
    return line.strip()


def requests():
    """Yield the usual reply to each request."""
    if protocol == "codingame":
        read()
        while True:
            for _ in range(8):
                read()
            valid = [read() for _ in range(int(read()))]
            read()
            yield valid[0]
    while True:
        line = read()
        if line.startswith("update game field"):
            cells = line.split()[-1].replace(";", ",").split(",")
        elif line.startswith("action"):
            yield f"place_disc {cells.index('.' if protocol == 'riddles' else '0')}"


def spawn_sleepers():
    children = [subprocess.Popen(["sleep", "300"], start_new_session=own) for own in (False, True)]
    with open(arguments[0], "a") as pids:
        pids.write(f"{os.getpid()} {children[0].pid} {children[1].pid}\n")


if behaviour == "banner":
    print("MockBot 1.0", flush=True)
if behaviour == "slow-start":
    time.sleep(0.3)
for count, reply in enumerate(requests()):
    if behaviour.startswith("spawn") and count == 0:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        spawn_sleepers()
    if behaviour.endswith("crash"):
        raise RuntimeError("the mock fell over")
    if behaviour.endswith("hang") and (behaviour != "later-hang" or count):
        time.sleep(300)
    if behaviour == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    while behaviour == "flood":
        os.write(1, b"x" * 65536)
    if behaviour == "hoard" and count == 1:
        hoard = b"x" * 60_000_000
        del hoard
    if behaviour == "gate":
        open(arguments[0] + ".reached", "w").close()
        while not os.path.exists(arguments[0]):
            time.sleep(0.01)
    if behaviour == "think-aloud":
        print("thinking", flush=True)
        time.sleep(300)
    if behaviour == "chatter":
        sys.stderr.write("thinking\n" * 100_000)
    if behaviour == "say" and count < len(arguments):
        reply = arguments[count]
    os.write(1, reply.encode() + b"\n")
    if behaviour == "afterthought":
        time.sleep(0.03)
        print("that was a good one", flush=True)
