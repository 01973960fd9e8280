/*
 * Two filters close the interfaces that lead out of the sandbox or around it. The kernel compiles a filter each time that
 * it is installed, and not when it is inherited, so all that can be is in the first.
 */
#pragma once

#include "plan.h"

/* Installs the first, for the helper and all that it forks. */
void seccomp_begin(void);

/* Installs the second, which refuses mounts and namespaces and stops the traced calls. */
void seccomp_enforce(enum trace trace);
