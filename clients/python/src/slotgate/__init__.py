"""Runs commands in Slotgate's sandboxes, through its HTTP gateway.

with Slotgate(url, token).session(write=["Workflow/app"]) as box:
    print(box.run(["npm", "test"]).stdout)
"""

from slotgate._async import AsyncSession, AsyncSlotgate
from slotgate._errors import GatewayError, RefusedError, SlotgateError, StepError, UnreachableError
from slotgate._requests import CommandFields, ExpectedDenial, LaunchFields, Limits, SessionFields
from slotgate._results import Denial, Notice, Output, OutputFile, Remedy, Result, Usage
from slotgate._sync import Session, Slotgate

__all__ = [
    "AsyncSession",
    "AsyncSlotgate",
    "CommandFields",
    "Denial",
    "ExpectedDenial",
    "GatewayError",
    "LaunchFields",
    "Limits",
    "Notice",
    "Output",
    "OutputFile",
    "RefusedError",
    "Remedy",
    "Result",
    "Session",
    "SessionFields",
    "Slotgate",
    "SlotgateError",
    "StepError",
    "UnreachableError",
    "Usage",
]
