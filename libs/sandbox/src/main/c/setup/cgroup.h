/* The launcher makes each step's cgroup and sets its limits. PID 1 stays outside, so it lives to report a kill. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* While the host's files can still be reached. -1 if the path is empty. */
int cgroup_open(const char *path);

/* As fork, with the child born in the cgroup unless that is -1. Moving it there would take several milliseconds. */
pid_t cgroup_fork(int cgroup);

/* The file by which a process joins the cgroup later, or -1 if that is -1. */
int cgroup_open_entrance(int cgroup);

/* True too if the entrance is -1. */
bool cgroup_join(int entrance);

/* Waits until no process is left in the cgroup or below it, and removes them all. */
void cgroup_remove_when_empty(const char *path);
