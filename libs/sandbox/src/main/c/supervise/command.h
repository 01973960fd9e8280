/*
 * The command's process. PID 1 forks it, and it confines itself and waits at its gate for PID 1 to supervise. Then it
 * becomes the account, reports the start and execs.
 */
#pragma once

#include "protocol/plan.h"
#include "setup/landlock.h"

struct command {
    pid_t pid;
    int streams[3]; /* PID 1's non-blocking ends of stdin, stdout and stderr. */
    int gate;       /* A socket whose other end stays open for as long as the process runs the helper's own code. */
    int listener;   /* Where an untraced step's calls wait for trace/held_call.h, or -1. */
};

/* Folders that were opened while the host's files could be reached. Either may be -1. */
struct host_folders {
    int cwd, cgroup;
};

struct command command_fork(const struct plan *plan, const struct invocation *invocation, const struct ruleset *ruleset,
                            struct host_folders host, bool as_root);
