"""What is raised."""

from slotgate._results import Denial, Remedy, Result

_SHOWN_DENIALS = 5
_SHOWN_STDERR_CHARS = 1000


class SlotgateError(Exception):
    """The base of all the errors here."""


class GatewayError(SlotgateError):
    """The gateway did not take the request, and would not if it were sent again."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(status, code, message)
        self.status, self.code, self.message = status, code, message

    def __str__(self) -> str:
        return f"{self.status} {self.code}: {self.message}"


class UnreachableError(SlotgateError):
    """No result came. The request may have run: send it again under `id` to learn what became of it."""

    def __init__(self, id: str, cause: str) -> None:
        super().__init__(id, cause)
        self.id, self.cause = id, cause

    def __str__(self) -> str:
        return f"no result for {self.id}, which may have run: {self.cause}"


class StepError(SlotgateError):
    """A request has ended without success."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    @property
    def denials(self) -> tuple[Denial, ...]:
        return self.result.denials

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        """Each once. The step chose what to try, so read them before you follow them."""
        return tuple(dict.fromkeys(each.remedy for each in self.denials if each.remedy and not each.expected))

    def __str__(self) -> str:
        lines = [f"{self.result.code}: {self.result.message}"]
        lines += [f"{each.code}  {each.message}\n  fix  {each.fix}" for each in self.denials[:_SHOWN_DENIALS]]
        return "\n".join([*lines, self.result.stderr[-_SHOWN_STDERR_CHARS:]]).rstrip()


class RefusedError(StepError):
    """Nothing ran."""


def error_of(result: Result) -> StepError:
    return RefusedError(result) if result.status == "REFUSED" else StepError(result)


def checked(result: Result, check: bool) -> Result:
    if check and not result.ok:
        raise error_of(result)
    return result
