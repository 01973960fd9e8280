#pragma once

#include "supervise/command.h"

/*
 * Lets the command's process start, then feeds its stdin, relays its output and failed calls, and
 * obeys the launcher. Reports the command's end once no process of the step is left and all else has been sent. Exiting
 * ends every process of the namespace.
 */
_Noreturn void supervise(const struct plan *plan, const struct invocation *invocation, struct command command);
