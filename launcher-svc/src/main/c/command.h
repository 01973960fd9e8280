/* The command's process: forked by PID 1, confined, and held back until every stage has succeeded. */
#pragma once

#include "landlock.h"
#include "plan.h"

struct command {
    pid_t pid;
    int streams[3]; /* PID 1's non-blocking ends of stdin, stdout and stderr. */
    int gate;       /* A socket whose other end stays open for as long as the process runs the helper's own code. */
    bool counted_alone; /* Whether the limit on processes counts this step's, and no others. */
};

/* host_cwd is a descriptor of the working folder on the host, or -1. */
struct command command_fork(const struct plan *plan, const struct ruleset *ruleset, int host_cwd, bool as_root);

/* Waits until the process is confined, reports the start and lets it exec. Exits if it could not be confined. */
void command_release(struct command *command);
