/*
 * Which Unix sockets a step may reach: one with a path only on a mount that the step may write, and an abstract one only if it
 * is the step's own. Both functions return 0 or an errno.
 */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

#include "trace/evidence.h"

struct unix_peer {
    bool has_path;
    struct place place;
};

/* With PID 1's capabilities: finds out what the message's address means to that thread, for a socket of that type. */
int unix_peer_locate(struct unix_peer *peer, const struct msghdr *message, pid_t thread, int type, bool host_network);

/* As the account: opens a peer that has a path, and points the address at that very inode. Leaves any other alone. */
int unix_peer_pin(const struct unix_peer *peer, struct msghdr *message);
