/*
 * PID 1 as the step's tracer. The seccomp filter stops a thread as it enters a call of calls.c. The tracer lets it run
 * to the call's end and looks at the result, and only a failure costs more than that.
 */
#pragma once

#include "command.h"

/* Traces the command's process and all that it will start, or fails. */
void tracer_attach(const struct plan *plan, const struct command *command, bool as_root);

/* Lets a stopped thread go on as it would untraced. It may add to the batch, which must not be full. */
void tracer_resume(pid_t thread, int status);
