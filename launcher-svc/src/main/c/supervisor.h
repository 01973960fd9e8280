#pragma once

#include "command.h"

/*
 * Passes the order to run on to the command's process, then feeds its stdin, relays its output and failed calls, and
 * obeys the launcher. Reports the command's end once no process of the step is left and all else has been sent. Exiting
 * ends every process of the namespace.
 */
_Noreturn void supervise(const struct plan *plan, struct command command, const struct frame *run);
