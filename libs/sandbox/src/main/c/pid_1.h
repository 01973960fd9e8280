/* The life of a step's PID 1, from its fork to the step's end. */
#pragma once

#include "setup/namespaces.h"

/* Needs the channel open. The counter is the user namespace in which to count the step's processes, or -1. */
_Noreturn void pid_1_run(struct owner owner, int counter);
