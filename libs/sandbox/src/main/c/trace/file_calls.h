/* Gathers the evidence of a failed call on a path. Each function returns false if there is nothing to report. */
#pragma once

#include "protocol/plan.h"
#include "trace/calls.h"
#include "trace/tracee.h"

bool file_call_describe(const struct call *call, const struct made_call *made, struct evidence *evidence);

/* For a call that has not been made yet: describes it as if it had been forbidden. */
bool file_call_foresee(const struct call *call, const struct made_call *made, struct evidence *evidence);

/* For a call whose path is in a socket address. */
bool file_call_describe_path(const struct call *call, pid_t thread, const char *path, struct evidence *evidence);

/* Describes the call that the probe stands for, whichever was made in its place. */
bool file_call_describe_probe(const struct access_probe *probe, pid_t thread, struct evidence *evidence);

/* Whether a denial, or a path that is hidden, can be behind this errno. */
bool file_call_may_be_denied(const struct call *call, int error);
