/* The launcher makes each step's cgroup and sets its limits. PID 1 stays outside, so it lives to report a kill. */
#pragma once

#include <sys/types.h>

/* While the host's files can still be reached. -1 if the path is empty. */
int cgroup_open(const char *path);

/* As fork, with the child born in the cgroup unless that is -1. Moving it there would take several milliseconds. */
pid_t cgroup_fork(int cgroup);

/* Waits until no process is left in the cgroup or below it, and removes them all. */
void cgroup_remove_when_empty(const char *path);
