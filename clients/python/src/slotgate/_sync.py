"""The client that blocks."""

import contextlib
import ssl
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Self, Unpack

import httpx

from slotgate import _requests
from slotgate._errors import SlotgateError, checked, error_of
from slotgate._exchange import Endpoint, Exchange, OnOutput, client_settings
from slotgate._requests import CommandFields, Json, LaunchFields, SessionFields, Text
from slotgate._results import Result


class Slotgate:
    """A gateway, as one token sees it. Any number of threads may share it.

    `user` and `host` go into each request that has none. `verify` replaces the authorities that are trusted. Through
    an outage, or while a host is busy, a request is sent again for up to `retry_seconds`; it never runs twice.
    """

    def __init__(
        self,
        url: str,
        token: str,
        *,
        user: str | None = None,
        host: str | None = None,
        verify: ssl.SSLContext | None = None,
        retry_seconds: float = 120,
    ) -> None:
        self._endpoint = Endpoint(url, retry_seconds, {"user": user, "host": host})
        self._http = httpx.Client(**client_settings(token, verify))

    def run(
        self,
        command: Sequence[Text],
        *,
        check: bool = True,
        on_output: OnOutput | None = None,
        **fields: Unpack[LaunchFields],
    ) -> Result:
        """Runs one command in a new sandbox. With `check`, anything but success is a StepError."""
        return checked(self._launch(_requests.launch(command, fields), on_output), check)

    @contextlib.contextmanager
    def session(self, **fields: Unpack[SessionFields]) -> Iterator["Session"]:
        """One sandbox for many commands. All that they have left running ends with the block."""
        session = Session(self, _requests.session(fields))
        try:
            session._open()
            yield session
        except BaseException:
            with contextlib.suppress(SlotgateError):
                session._close()
            raise
        session._close()

    def send(self, request: Mapping[str, object]) -> Result:
        """Sends a request of any kind, and returns its result whatever the status."""
        return self._await(_requests.build(request))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _launch(self, request: Json, on_output: OnOutput | None) -> Result:
        """A launch is cancelled if its caller is interrupted, or if `on_output` raises."""
        exchange = Exchange(self._endpoint, request, on_output, wait=None)
        try:
            result = self._carry_out(exchange)
        except BaseException as failure:
            if exchange.callback_failed or not isinstance(failure, SlotgateError):
                with contextlib.suppress(SlotgateError):
                    self._post(_requests.cancel(request), wait=2)
            raise
        assert result is not None
        return result

    def _await(self, request: Json) -> Result:
        result = self._post(request, wait=None)
        assert result is not None
        return result

    def _post(self, request: Json, wait: float | None) -> Result | None:
        return self._carry_out(Exchange(self._endpoint, request, None, wait))

    def _carry_out(self, exchange: Exchange) -> Result | None:
        while not exchange.over:
            time.sleep(exchange.pause())
            try:
                with contextlib.closing(self._http.send(exchange.post(self._http), stream=True)) as response:
                    if exchange.is_stream(response):
                        for data in response.iter_bytes():
                            exchange.take_events(data)
                    else:
                        response.read()
                        exchange.take_answer(response)
            except httpx.TransportError as failure:
                if exchange.callback_failed:
                    raise
                if not exchange.over:
                    exchange.take_failure(failure)
        return exchange.result


class Session:
    """A running sandbox. After its block, `result` has the denials of what commands left in the background."""

    def __init__(self, client: Slotgate, launch: Json) -> None:
        self.id = str(launch["id"])
        self.result: Result | None = None
        self._client = client
        self._launch = launch

    def run(
        self,
        command: Sequence[Text],
        *,
        check: bool = True,
        on_output: OnOutput | None = None,
        **fields: Unpack[CommandFields],
    ) -> Result:
        """As Slotgate.run, with the session's files, /tmp, loopback, egress and limits."""
        return checked(self._client._launch(_requests.within(self._launch, command, fields), on_output), check)

    def _open(self) -> None:
        self.result = self._client._post(self._launch, wait=0)
        while self.result is None:
            probe = self.run(["true"], check=False)
            if probe.ok:
                return
            # This gets the launch's own result, or starts it if the host was too busy before.
            self.result = self._client._post(self._launch, wait=2)
            if self.result is None and probe.code not in ("UNKNOWN_TARGET", "CANCELLED"):
                raise error_of(probe)
        raise error_of(self.result)

    def _close(self) -> None:
        if self.result is None:
            cancel = self._client._await(_requests.cancel(self._launch))
            checked(cancel, check=cancel.code != "UNKNOWN_TARGET")
            self.result = self._client._await(self._launch)
