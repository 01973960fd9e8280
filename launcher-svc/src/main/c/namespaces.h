#pragma once

#include "plan.h"

/*
 * Forks PID 1 of new PID, IPC and (unless it is to use the host's) network namespaces, and without root a user
 * namespace. Returns as fork does. The child dies with its parent.
 */
pid_t namespaces_fork(bool host_network, bool as_root);

/* Adds the mount namespace. That waits for the plan, so that it starts from the host's mounts as they are by then. */
void namespaces_complete(const struct account *account, bool as_root);
