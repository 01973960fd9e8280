"""Against a real instance, which SLOTGATE_URL, SLOTGATE_TOKEN and SLOTGATE_WORKSPACE name. The build provides one."""

import asyncio
import os
import socket
import socketserver
import threading
import unittest
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from slotgate import AsyncSlotgate, GatewayError, RefusedError, Remedy, Slotgate, StepError, UnreachableError

URL, TOKEN, WORKSPACE = os.environ["SLOTGATE_URL"], os.environ["SLOTGATE_TOKEN"], Path(os.environ["SLOTGATE_WORKSPACE"])


def new_folder():
    return WORKSPACE / f"python-{uuid.uuid4().hex}"


class BreakingProxy(socketserver.ThreadingTCPServer):
    """Relays to the gateway, and cuts the first connection whose answer holds a marker."""

    daemon_threads = True

    def __init__(self, marker, passes_it_on):
        super().__init__(("127.0.0.1", 0), None)
        self.marker, self.passes_it_on, self.has_cut = marker, passes_it_on, False
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, caller, address):
        with socket.create_connection(("127.0.0.1", urlsplit(URL).port)) as gateway:
            threading.Thread(target=self.upload, args=(caller, gateway), daemon=True).start()
            while data := gateway.recv(65536):
                cuts = self.marker in data and not self.has_cut
                caller.sendall(data if self.passes_it_on or not cuts else b"")
                if cuts:
                    self.has_cut = True
                    return

    @staticmethod
    def upload(caller, gateway):
        try:
            while data := caller.recv(65536):
                gateway.sendall(data)
        except OSError:
            pass

    def __exit__(self, *exception):
        self.shutdown()
        super().__exit__(*exception)


class SyncTest(unittest.TestCase):
    def setUp(self):
        self.gate = self.enterContext(Slotgate(URL, TOKEN + "\n"))

    def test_empty_or_broken_token_is_refused_at_once(self):
        for token in ("", "\n", "two\nlines"):
            with self.assertRaisesRegex(ValueError, "the token is empty"):
                Slotgate(URL, token)

    def test_fields_are_spelt_as_in_python_and_variables_keep_their_names(self):
        result = self.gate.run(
            ["sh", "-c", 'echo "$my_var" > out; cat'],
            output_dir=new_folder(),
            outputs=["out"],
            env={"my_var": "é"},
            stdin="in",
            limits={"file_bytes": 1000},
        )
        self.assertEqual((result.stdout, result.outputs[0].text), ("in", "é\n"))

    def test_error_carries_a_remedy_that_works(self):
        folder = new_folder()
        self.gate.run(["sh", "-c", "echo data > f"], output_dir=folder)
        with self.assertRaises(StepError) as caught:
            self.gate.run(["cat", folder / "f"])
        self.assertEqual(caught.exception.remedies, (Remedy("read", str(folder / "f"), None),))
        self.assertIn("NO_GRANT", str(caught.exception))
        self.assertEqual(self.gate.run(["cat", folder / "f"], read=[folder / "f"]).stdout, "data\n")

    def test_refusals_are_told_apart(self):
        with self.assertRaisesRegex(RefusedError, "PATH_OUTSIDE_ROOTS"):
            self.gate.run(["true"], read=["/root"])
        with self.assertRaisesRegex(GatewayError, "403 TOKEN_NOT_ALLOWED"):
            self.gate.run(["true"], user="bob")
        with self.assertRaisesRegex(GatewayError, "wirte"):
            self.gate.run(["true"], wirte=["x"])
        with self.assertRaisesRegex(TypeError, "list of words"):
            self.gate.run("ls -l")
        self.assertEqual(self.gate.run(["false"], check=False).exit_code, 1)

    def test_session_keeps_its_files_and_background_jobs(self):
        folder = new_folder()
        with self.gate.session(write=[folder]) as box:
            self.assertEqual(box.run(["pwd"]).stdout, f"{folder}\n")
            box.run(["sh", "-c", "echo kept > /tmp/f; sleep 600 & echo $! > /tmp/pid"])
            self.assertEqual(box.run(["sh", "-c", "kill -0 $(cat /tmp/pid) && cat /tmp/f"]).stdout, "kept\n")
        self.assertEqual(box.result.status, "CANCELLED")
        with self.assertRaisesRegex(RefusedError, "UNKNOWN_TARGET"):
            box.run(["true"])

    def test_session_that_is_refused_says_why(self):
        with self.assertRaisesRegex(RefusedError, "NETWORK_NOT_ALLOWED"), self.gate.session(egress=["a.test"]):
            self.fail("the block ran")

    def test_output_arrives_while_the_command_runs(self):
        pieces = []
        with self.gate.session() as box:

            def on_output(piece):
                pieces.append(piece.text)
                box.run(["touch", "/tmp/go"])

            script = "printf 'a\\342\\200\\250\\303'; until [ -e /tmp/go ]; do sleep 0.05; done; printf '\\251'"
            box.run(["sh", "-c", script], on_output=on_output)
        self.assertEqual(pieces, ["a\u2028", "é"])

    def test_error_of_the_callback_reaches_the_caller_and_cancels_the_launch(self):
        def on_output(piece):
            raise httpx.ConnectError("the caller's own")

        request = {"command": ["sh", "-c", "echo up; sleep 600"], "id": str(uuid.uuid4())}
        with self.assertRaisesRegex(httpx.ConnectError, "own"):
            self.gate.run(**request, on_output=on_output)
        self.assertEqual(self.gate.send({"kind": "launch", **request}).status, "CANCELLED")

    def test_lost_answer_runs_nothing_twice(self):
        folder = new_folder()
        with BreakingProxy(b"SUCCEEDED", passes_it_on=False) as proxy, Slotgate(proxy.url, TOKEN) as gate:
            gate.run(["sh", "-c", "echo ran >> log"], output_dir=folder)
        self.assertTrue(proxy.has_cut)
        self.assertEqual((folder / "log").read_text(), "ran\n")

    def test_broken_stream_delivers_each_byte_once(self):
        pieces = []
        with self.gate.session() as box, BreakingProxy(b"one", passes_it_on=True) as proxy:

            def on_output(piece):
                pieces.append(piece.text)
                box.run(["touch", "/tmp/go"])

            script = "echo one; until [ -e /tmp/go ]; do sleep 0.05; done; echo two"
            with Slotgate(proxy.url, TOKEN) as gate:
                gate.run(["sh", "-c", script], within=box.id, on_output=on_output)
        self.assertEqual((pieces, proxy.has_cut), (["one\n", "two\n"], True))

    def test_gateway_that_stays_away_names_the_id(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            with Slotgate(f"http://127.0.0.1:{unused.getsockname()[1]}", TOKEN, retry_seconds=0.2) as gate:
                with self.assertRaises(UnreachableError) as caught:
                    gate.run(["true"], id="lost-1")
        self.assertEqual(caught.exception.id, "lost-1")


class AsyncTest(unittest.IsolatedAsyncioTestCase):
    async def test_commands_of_a_session_run_at_once(self):
        async with AsyncSlotgate(URL, TOKEN) as gate, gate.session() as box:
            await box.run(["mkfifo", "/tmp/pipe"])
            read, _ = await asyncio.gather(box.run(["cat", "/tmp/pipe"]), box.run(["sh", "-c", "echo hi > /tmp/pipe"]))
        self.assertEqual(read.stdout, "hi\n")

    async def test_cancelling_the_task_cancels_the_launch(self):
        request = {"command": ["sh", "-c", "echo up; sleep 600"], "id": str(uuid.uuid4())}
        started = asyncio.Event()
        async with AsyncSlotgate(URL, TOKEN) as gate:
            task = asyncio.create_task(gate.run(**request, on_output=lambda piece: started.set()))
            await started.wait()
            task.cancel()
            await asyncio.wait([task])
            self.assertEqual((await gate.send({"kind": "launch", **request})).status, "CANCELLED")
