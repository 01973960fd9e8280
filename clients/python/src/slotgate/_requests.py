"""A request's fields in Python's spelling, and their JSON."""

import os
import uuid
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

Text = str | os.PathLike[str]
Json = dict[str, object]


class Limits(TypedDict, total=False):
    memory_bytes: int
    cpus: float
    processes: int
    file_bytes: int
    cpu_seconds: int
    tmp_bytes: int


class ExpectedDenial(TypedDict, total=False):
    code: str
    path: Text
    destination: str


class _AnyLaunch(TypedDict, total=False):
    labels: Mapping[str, str]
    cwd: Text
    env: Mapping[str, str]
    timeout_seconds: int
    fail_on_denial: bool


class CommandFields(_AnyLaunch, total=False):
    """What a command within a session may set."""

    id: str
    stdin: str
    terminal: bool


class SessionFields(_AnyLaunch, total=False):
    """What makes a sandbox."""

    user: str
    slot: str
    account: Literal["app"]
    host: str
    read: Sequence[Text]
    write: Sequence[Text]
    blocked: Sequence[Text]
    read_only: Sequence[Text]
    output_dir: Text
    outputs: Sequence[str]
    secrets: Mapping[str, str]
    network: Literal["none", "host"]
    egress: Sequence[str]
    limits: Limits
    trace: Literal["full", "opens", "off"]
    expected_denials: Sequence[ExpectedDenial]
    connection: str


class LaunchFields(SessionFields, CommandFields, total=False):
    within: str


_OWNER = ("user", "slot", "account", "host", "labels")
_MAPS_OF_THE_CALLERS_NAMES = ("env", "labels", "secrets")


def build(fields: Mapping[str, object]) -> Json:
    """The JSON of a request. It always has an id, so that sending it again is safe."""
    request = _spelt(fields)
    if request.get("id") is None:
        request["id"] = str(uuid.uuid4())
    return request


def launch(command: Sequence[Text], fields: Mapping[str, object]) -> Json:
    if isinstance(command, str):
        raise TypeError('a command is a list of words; for a shell, use ["sh", "-c", text]')
    return build({**fields, "kind": "launch", "command": command})


def session(fields: Mapping[str, object]) -> Json:
    """Without a working folder of its own, a session works in its first write grant."""
    if "id" in fields:
        raise TypeError("a session makes its own id, since a used one would lead into an earlier sandbox; use labels")
    write = fields.get("write")
    if isinstance(write, Sequence) and write and not (fields.get("cwd") or fields.get("output_dir")):
        fields = {**fields, "cwd": write[0]}
    return launch(["sleep", "infinity"], fields)


def within(target: Json, command: Sequence[Text], fields: Mapping[str, object]) -> Json:
    return launch(command, {**_owner_of(target), **fields, "within": target["id"]})


def cancel(target: Json) -> Json:
    return build({**_owner_of(target), "kind": "cancel", "target": target["id"]})


def _owner_of(request: Json) -> Json:
    return {name: request[name] for name in _OWNER if name in request}


def _spelt(fields: Mapping[str, object]) -> Json:
    return {_camel(name): _value(value, name not in _MAPS_OF_THE_CALLERS_NAMES) for name, value in fields.items()}


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def _value(value: object, has_our_names: bool) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return _spelt(value) if has_our_names else {name: _value(each, False) for name, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [_value(each, has_our_names) for each in value]
    return value
