/*
 * Two filters close the interfaces that lead out of the sandbox or around it. The kernel compiles a filter each time that
 * it is installed, and not when it is inherited, so all that can be is in the first.
 */
#pragma once

#include "protocol/plan.h"

/* Installs the first, for the helper and all that it forks. */
void seccomp_begin(void);

/*
 * Installs a step's second, which refuses set-id files and the calls of refusals.h, and stops the traced calls. For TRACE_OFF it
 * returns the listener of held_call.h, and otherwise -1.
 */
int seccomp_enforce(enum trace trace);

/* A process can be under only one listener, and some container runtimes have taken it. */
bool seccomp_can_listen(void);

/* Installs PID 1's second, since it reads what the step has written. */
void seccomp_enforce_on_supervisor(void);
