/* Walks a path as the kernel did for a thread of the step, and on past whatever stopped the kernel. */
#pragma once

#include <sys/types.h>

#include "trace/evidence.h"

struct lookup {
    pid_t thread;
    int folder;       /* The thread's descriptor at which a relative path starts, or AT_FDCWD. */
    bool follow;      /* A link in the last place. A trailing slash has the same effect, */
    bool names_entry; /* unless the call adds or removes that very name. */
};

/* An empty path is the folder itself. Notes the first folder that the account cannot pass. The work is bounded. */
bool resolve(const struct lookup *lookup, const char *path, struct place *place);

/* The root, which stands for a place that cannot be told. */
void resolve_unknown(struct place *place);
