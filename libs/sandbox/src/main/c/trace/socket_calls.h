#pragma once

#include "trace/calls.h"
#include "trace/tracee.h"

/* Gathers the evidence of a failed call on a socket address. False if there is nothing to report. */
bool socket_call_describe(const struct call *call, const struct made_call *made, struct evidence *evidence);
