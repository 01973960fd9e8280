/*
 * PID 1 as the step's tracer. The seccomp filter stops a thread as it enters a call of calls.c. The tracer lets it run
 * to the call's end and looks at the result. It answers a call itself only for guard.h and held_call.h.
 */
#pragma once

#include "supervise/command.h"
#include "trace/tracee.h"

/* Traces the command's process and all that it will start, or fails. */
void tracer_attach(const struct plan *plan, const struct command *command);

/*
 * Lets a stopped thread go on. It may add to the batch, which must not be full. False if a restriction is lost: the thread
 * then stays stopped, and the step must be killed.
 */
bool tracer_resume(pid_t thread, int status);

/* Has a call that is stopped at its entry return this result, without running. It may add to the batch too. */
void tracer_answer(struct made_call made, int64_t result);
