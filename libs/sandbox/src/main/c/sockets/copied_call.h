/* A deputy's work: one connect or send of the step's, made again from copies. The deputy exits next, so nothing is freed. */
#pragma once

#include "protocol/plan.h"
#include "trace/tracee.h"

/* Becomes the account on the way. Returns the call's result or a negated errno. Of a sendmmsg it sends the first message. */
int64_t copied_call_make(const struct plan *plan, const struct made_call *made);

/* The flags of a send. */
int copied_call_flags(const struct made_call *made);
