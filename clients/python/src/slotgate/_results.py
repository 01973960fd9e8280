"""What comes back. Each class has the fields that callers act on; Result.raw has them all."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self


@dataclass(frozen=True)
class Remedy:
    """An entry to add to the request's list `field`, or else a command for the host's administrator."""

    field: str | None
    value: str | None
    command: str | None


@dataclass(frozen=True)
class Denial:
    code: str
    message: str
    fix: str
    remedy: Remedy | None
    resolved_path: str | None
    destination: str | None
    expected: bool

    @classmethod
    def from_json(cls, json: Mapping[str, Any]) -> Self:
        remedy = json["remedy"]
        return cls(
            code=json["code"],
            message=json["message"],
            fix=json["fix"],
            remedy=remedy and Remedy(remedy.get("field"), remedy.get("value"), remedy.get("command")),
            resolved_path=json["resolvedPath"],
            destination=json["destination"],
            expected=json["expected"],
        )


@dataclass(frozen=True)
class Notice:
    code: str
    message: str


@dataclass(frozen=True)
class OutputFile:
    name: str
    bytes: int
    sha256: str
    text: str | None


@dataclass(frozen=True)
class Usage:
    wall_millis: int
    cpu_millis: int
    peak_memory_bytes: int


@dataclass(frozen=True)
class Output:
    """A piece of what a step prints. A `dropped` piece has no text, and stands for so many bytes that were left out."""

    stream: Literal["stdout", "stderr", "dropped"]
    text: str
    dropped_bytes: int = 0


@dataclass(frozen=True)
class Result:
    id: str
    status: str
    code: str | None
    message: str | None
    retryable: bool
    exit_code: int | None
    stdout: str
    stderr: str
    truncated: bool
    denials: tuple[Denial, ...]
    notices: tuple[Notice, ...]
    outputs: tuple[OutputFile, ...]
    usage: Usage | None
    raw: Mapping[str, Any] = field(repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return self.status == "SUCCEEDED"

    @classmethod
    def from_json(cls, json: Mapping[str, Any]) -> Self:
        usage = json["usage"]
        return cls(
            id=json["id"],
            status=json["status"],
            code=json["code"],
            message=json["message"],
            retryable=json["retryable"],
            exit_code=json["exitCode"],
            stdout=json["stdout"],
            stderr=json["stderr"],
            truncated=json["truncated"],
            denials=tuple(map(Denial.from_json, json["denials"])),
            notices=tuple(Notice(each["code"], each["message"]) for each in json["notices"]),
            outputs=tuple(OutputFile(f["name"], f["bytes"], f["sha256"], f["text"]) for f in json["outputs"]),
            usage=usage and Usage(usage["wallMillis"], usage["cpuMillis"], usage["peakMemoryBytes"]),
            raw=json,
        )
