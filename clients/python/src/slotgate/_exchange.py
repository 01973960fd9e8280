"""One request's conversation with the gateway, apart from the I/O, which the two clients do in their own ways."""

import json
import random
import re
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import httpx

from slotgate._errors import GatewayError, UnreachableError
from slotgate._requests import Json
from slotgate._results import Output, Result

OnOutput = Callable[[Output], object]

_WAIT_SECONDS = 30
_TRANSIENT_STATUSES = (429, 502, 503, 504)
_EVENT_STREAM = "text/event-stream"
_STREAMS: tuple[Literal["stdout", "stderr"], ...] = ("stdout", "stderr")


@dataclass(frozen=True)
class Endpoint:
    url: str
    retry_seconds: float
    defaults: Json


def client_settings(token: str, verify: ssl.SSLContext | None) -> dict[str, Any]:
    if not re.fullmatch(r"[!-~]+", token.strip()):
        raise ValueError("the token is empty or is not one word: give what `slotgate gateway add` printed")
    return {
        "headers": {"Authorization": f"Bearer {token.strip()}"},
        "verify": verify or True,
        "timeout": httpx.Timeout(2 * _WAIT_SECONDS, connect=10),
        "limits": httpx.Limits(max_connections=None, max_keepalive_connections=20),
    }


class Exchange:
    """Says what to post next, takes the answer, and says how long to pause before posting again."""

    def __init__(self, endpoint: Endpoint, request: Json, on_output: OnOutput | None, wait: float | None) -> None:
        """With `wait`, it is over once the gateway has waited so long, with or without a result."""
        self.result: Result | None = None
        self.over = False
        self.callback_failed = False
        self._endpoint = endpoint
        self._request = {**endpoint.defaults, **request}
        self._on_output = on_output
        self._wait = wait
        self._unread = b""
        self._delivered = dict.fromkeys(_STREAMS, 0)
        self._has_gap = False
        self._failing_since: float | None = None
        self._pause = 0.0

    def post(self, client: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        # A stream cannot go on from its middle, so after a break the result supplies the rest.
        streams = self._on_output is not None and not any(self._delivered.values())
        self._unread = b""
        return client.build_request(
            "POST",
            self._endpoint.url.rstrip("/") + "/v1/requests",
            params={"wait": _WAIT_SECONDS if self._wait is None else self._wait},
            headers={"Accept": _EVENT_STREAM if streams else "application/json"},
            json=self._request,
        )

    @staticmethod
    def is_stream(response: httpx.Response) -> bool:
        return ("content-type", _EVENT_STREAM) in response.headers.multi_items()

    def take_answer(self, response: httpx.Response) -> None:
        if response.status_code == httpx.codes.OK:
            self._take_result(response.json(), was_streamed=False)
        elif response.status_code == httpx.codes.ACCEPTED:
            self._recover()
            self.over = self._wait is not None
        elif response.status_code in _TRANSIENT_STATUSES:
            self.take_failure(f"{response.status_code} {response.text}")
        else:
            raise _gateway_error(response)

    def take_events(self, data: bytes) -> None:
        """It splits bytes, since a step's text may hold what Python takes for the end of a line."""
        *events, self._unread = (self._unread + data).split(b"\n\n")
        for event in events:
            fields = dict(re.findall(r"^(event|data): (.*)$", event.decode(), re.MULTILINE))
            self._take_event(fields.get("event"), json.loads(fields.get("data", "{}")))

    def _take_event(self, name: str | None, data: dict[str, Any]) -> None:
        if name == "result":
            self._take_result(data, was_streamed=True)
        elif name == "error":
            self.take_failure(data["message"])
        elif name == "dropped":
            self._has_gap = True
            self._deliver(Output("dropped", "", data["bytes"]))
        elif name in _STREAMS:
            self._deliver(Output("stdout" if name == "stdout" else "stderr", data["text"]))
        elif self._failing_since is not None and time.monotonic() - self._failing_since > _WAIT_SECONDS:
            self._recover()

    def _take_result(self, data: dict[str, Any], was_streamed: bool) -> None:
        result = Result.from_json(data)
        if result.retryable and self._back_off():
            return
        self.result, self.over = result, True
        if not was_streamed and self._on_output:
            self._deliver_rest(result)

    def _deliver_rest(self, result: Result) -> None:
        for stream in _STREAMS:
            kept, written = getattr(result, stream).encode(), result.raw[f"{stream}Bytes"]
            if self._has_gap or (result.truncated and len(kept) != written):
                if written > self._delivered[stream]:
                    self._deliver(Output("dropped", "", written - self._delivered[stream]))
            elif rest := kept[self._delivered[stream] :]:
                self._deliver(Output(stream, rest.decode(errors="replace")))

    def _deliver(self, output: Output) -> None:
        self._recover()
        if output.stream != "dropped":
            self._delivered[output.stream] += len(output.text.encode())
        try:
            if self._on_output:
                self._on_output(output)
        except BaseException:
            self.callback_failed = True
            raise

    def take_failure(self, cause: object) -> None:
        """For a fault that may pass."""
        is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(cause)
        if is_untrusted or isinstance(cause, httpx.UnsupportedProtocol) or not self._back_off():
            raise UnreachableError(str(self._request["id"]), str(cause) or repr(cause))

    def pause(self) -> float:
        return self._pause * random.uniform(0.5, 1)

    def _back_off(self) -> bool:
        self._failing_since = self._failing_since or time.monotonic()
        self._pause = min(2 * self._pause or 0.1, 2)
        return time.monotonic() - self._failing_since < self._endpoint.retry_seconds

    def _recover(self) -> None:
        self._failing_since, self._pause = None, 0


def _gateway_error(response: httpx.Response) -> GatewayError:
    try:
        body = response.json()
        return GatewayError(response.status_code, body["code"], body["message"])
    except (ValueError, KeyError, TypeError):
        return GatewayError(response.status_code, "NOT_A_GATEWAY", f"{response.url} does not answer as a gateway does")
