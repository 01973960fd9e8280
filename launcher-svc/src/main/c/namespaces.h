#pragma once

#include "plan.h"

/*
 * Forks PID 1 of new mount, PID, IPC and (unless the plan says otherwise) network namespaces, and without root a user
 * namespace. Returns as fork does. The child dies with its parent.
 */
pid_t namespaces_fork(const struct plan *plan, bool as_root);
