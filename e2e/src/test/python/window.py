"""Usage: window.py ORDERS COMMAND...   Runs a command on a pseudo-terminal of 100 by 30, as a terminal window would.

Copies what it shows to stdout, and obeys lines appended to ORDERS: "type HEX", "resize COLUMNS ROWS" and "terminate".
Says on stderr whether the terminal's settings were restored, and exits with the command's code.
"""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios

master, device = os.openpty()


def resize(columns, rows):
    fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("HHHH", int(rows), int(columns), 0, 0))


resize(100, 30)
found = termios.tcgetattr(device)
command = subprocess.Popen(
    sys.argv[2:],
    stdin=device,
    stdout=device,
    stderr=device,
    start_new_session=True,
    preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
)
actions = {"type": lambda text: os.write(master, bytes.fromhex(text)), "resize": resize, "terminate": command.terminate}

with open(sys.argv[1]) as orders:
    while True:
        ended = command.poll() is not None
        if select.select([master], [], [], 0.02)[0]:
            os.write(1, os.read(master, 65536))
        elif ended:
            break
        for order in orders.readlines():
            action, *arguments = order.split()
            actions[action](*arguments)

print("restored" if termios.tcgetattr(device) == found else "changed", file=sys.stderr)
sys.exit(command.returncode)
