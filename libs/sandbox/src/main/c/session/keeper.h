/*
 * The parent of one command that has joined a step. It adopts that command's orphans, so all that the command has started is
 * below it, daemons included. When it exits they pass to PID 1, and so belong to the step as a whole.
 *
 * It tells PID 1 on a line of its own, a frame to a message: KEEPER_READY, the command's start or failure, and KEEPER_DONE.
 * A byte from PID 1 has it stay until none of its processes is left.
 */
#pragma once

#include <sys/resource.h>

#include "protocol/plan.h"

/* Beyond enum report. Their bodies are a pid_t and a struct ending. */
enum { KEEPER_READY = 100, KEEPER_DONE };

struct ending {
    int status;
    struct rusage used;
};

/* In a fork of the spawner, which has the descriptors of spawner.h. */
_Noreturn void keeper_run(const struct plan *plan, bool as_root);

/* For a command's process. Without root, PID 1 could not else read the path of an exec that is denied. */
void keeper_open_memory_to_tracer(bool as_root);
