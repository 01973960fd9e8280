#pragma once

#include "protocol/plan.h"

/*
 * In place of the command: makes one call that changes nothing and never blocks, and exits with 0 or its errno.
 * Closes the gate first, so that the tracer reports that call alone.
 */
_Noreturn void access_probe_run(const struct access_probe *probe, int gate);
