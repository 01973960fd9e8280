#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Who runs the helper. */
struct owner {
    uid_t uid;
    gid_t gid;
    bool is_root;
};

/* Forks PID 1 of new PID and IPC namespaces, and without root of a user namespace. Returns as fork does. */
pid_t namespaces_fork(struct owner owner);

/* The rest is for PID 1, and this comes first. */
void namespaces_map_owner(struct owner owner);

void namespaces_add_mounts(void);
