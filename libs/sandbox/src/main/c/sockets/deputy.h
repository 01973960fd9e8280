/*
 * Below ABI 9, Landlock lets a step reach any Unix socket that it can see. Checking an address and then letting the call go on
 * would not do: another thread can change the address, the descriptor or the path in between. So a deputy, a fork of PID 1
 * that becomes the account, makes the call on copies that the step cannot change.
 *
 * Every connect goes to a deputy. A send can name a path only on a Unix datagram socket, which few programs have, so sends go
 * to deputies only once the step has asked for such a socket.
 */
#pragma once

#include "protocol/plan.h"
#include "trace/held_call.h"

/* What a deputy sends is charged to that cgroup, unless it is -1. To be called while the host's files can still be reached. */
void deputy_share_cgroup(int cgroup);

void deputy_open(const struct plan *plan);

/* False if the kernel may have the call as it is. */
bool deputy_take(const struct held_call *held);

/* If that child was a deputy, answers its call. It may add to the batch, which must not be full. */
void deputy_hear_of_end(pid_t child);

/* Interrupts the calls of threads that have been signalled or killed. Returns when to call again, in milliseconds, or -1. */
int deputy_watch(void);
