/*
 * The process of the step's own command. PID 1 forks it, and it confines itself and waits at its gate for PID 1 to supervise. Then it
 * becomes the account, reports the start and execs.
 */
#pragma once

#include "protocol/plan.h"
#include "setup/landlock.h"
#include "supervise/streams.h"

struct command {
    pid_t pid;
    struct streams streams;
    int gate;       /* See gate.h. */
    int spawner;    /* See session/spawner.h. */
    int listener;   /* Where an untraced step's calls wait for trace/held_call.h, or -1. */
};

/* Folders that were opened while the host's files could be reached. Either may be -1. */
struct host_folders {
    int cwd, cgroup;
};

struct command command_fork(const struct plan *plan, const struct invocation *invocation, const struct ruleset *ruleset,
                            struct host_folders host, bool as_root);
