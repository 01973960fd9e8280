#pragma once

#include "plan.h"

/* Closes the interfaces that lead out of the sandbox or around it, and stops the traced calls. Needs no_new_privs. */
void seccomp_enforce(enum trace trace);
