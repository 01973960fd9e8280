"""The client for asyncio."""

import asyncio
import contextlib
import ssl
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Self, Unpack

import httpx

from slotgate import _requests
from slotgate._errors import SlotgateError, checked, error_of
from slotgate._exchange import Endpoint, Exchange, OnOutput, client_settings
from slotgate._requests import CommandFields, Json, LaunchFields, SessionFields, Text
from slotgate._results import Result


class AsyncSlotgate:
    """As Slotgate, for any number of tasks on one event loop. Cancelling a task cancels its launch."""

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
        self._http = httpx.AsyncClient(**client_settings(token, verify))

    async def run(
        self,
        command: Sequence[Text],
        *,
        check: bool = True,
        on_output: OnOutput | None = None,
        **fields: Unpack[LaunchFields],
    ) -> Result:
        """Runs one command in a new sandbox. With `check`, anything but success is a StepError."""
        return checked(await self._launch(_requests.launch(command, fields), on_output), check)

    @contextlib.asynccontextmanager
    async def session(self, **fields: Unpack[SessionFields]) -> AsyncIterator["AsyncSession"]:
        """One sandbox for many commands. All that they have left running ends with the block."""
        session = AsyncSession(self, _requests.session(fields))
        try:
            await session._open()
            yield session
        except BaseException:
            with contextlib.suppress(SlotgateError):
                await session._close()
            raise
        await session._close()

    async def send(self, request: Mapping[str, object]) -> Result:
        """Sends a request of any kind, and returns its result whatever the status."""
        return await self._await(_requests.build(request))

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    async def _launch(self, request: Json, on_output: OnOutput | None) -> Result:
        """A launch is cancelled if its caller is interrupted, or if `on_output` raises."""
        exchange = Exchange(self._endpoint, request, on_output, wait=None)
        try:
            result = await self._carry_out(exchange)
        except BaseException as failure:
            if exchange.callback_failed or not isinstance(failure, SlotgateError):
                with contextlib.suppress(SlotgateError):
                    await self._post(_requests.cancel(request), wait=2)
            raise
        assert result is not None
        return result

    async def _await(self, request: Json) -> Result:
        result = await self._post(request, wait=None)
        assert result is not None
        return result

    async def _post(self, request: Json, wait: float | None) -> Result | None:
        return await self._carry_out(Exchange(self._endpoint, request, None, wait))

    async def _carry_out(self, exchange: Exchange) -> Result | None:
        while not exchange.over:
            await asyncio.sleep(exchange.pause())
            try:
                async with contextlib.aclosing(
                    await self._http.send(exchange.post(self._http), stream=True)
                ) as response:
                    if exchange.is_stream(response):
                        async for data in response.aiter_bytes():
                            exchange.take_events(data)
                    else:
                        await response.aread()
                        exchange.take_answer(response)
            except httpx.TransportError as failure:
                if exchange.callback_failed:
                    raise
                if not exchange.over:
                    exchange.take_failure(failure)
        return exchange.result


class AsyncSession:
    """A running sandbox. After its block, `result` has the denials of what commands left in the background."""

    def __init__(self, client: AsyncSlotgate, launch: Json) -> None:
        self.id = str(launch["id"])
        self.result: Result | None = None
        self._client = client
        self._launch = launch

    async def run(
        self,
        command: Sequence[Text],
        *,
        check: bool = True,
        on_output: OnOutput | None = None,
        **fields: Unpack[CommandFields],
    ) -> Result:
        """As Slotgate.run, with the session's files, /tmp, loopback, egress and limits."""
        return checked(await self._client._launch(_requests.within(self._launch, command, fields), on_output), check)

    async def _open(self) -> None:
        self.result = await self._client._post(self._launch, wait=0)
        while self.result is None:
            probe = await self.run(["true"], check=False)
            if probe.ok:
                return
            # This gets the launch's own result, or starts it if the host was too busy before.
            self.result = await self._client._post(self._launch, wait=2)
            if self.result is None and probe.code not in ("UNKNOWN_TARGET", "CANCELLED"):
                raise error_of(probe)
        raise error_of(self.result)

    async def _close(self) -> None:
        if self.result is None:
            cancel = await self._client._await(_requests.cancel(self._launch))
            checked(cancel, check=cancel.code != "UNKNOWN_TARGET")
            self.result = await self._client._await(self._launch)
