/*
 * A call that waits for PID 1 before the kernel has seen it. A traced step's waits in a ptrace stop, and an untraced step's at
 * a seccomp listener. PID 1 answers some itself: see set_id.h, service_folder.h, setup/memory.h and sockets/deputy.h.
 */
#pragma once

#include "trace/tracee.h"

struct held_call {
    struct made_call made;
    int listener; /* -1 in a ptrace stop. */
    uint64_t id;
};

/* Deals with one call that waits at the listener. */
void held_call_receive(int listener);

/* Answers the call or lets it go on, now or later. */
void held_call_serve(const struct held_call *held);

/* Has it return this result, without running. It may add to the batch, which must not be full. */
void held_call_answer(const struct held_call *held, int64_t result);

void held_call_proceed(const struct held_call *held);

/* False once its thread has been killed. Another thread may have its number by then. */
bool held_call_still_waits(const struct held_call *held);
