#pragma once

#include "protocol/plan.h"
#include "setup/landlock.h"

/* Opens a host path with O_PATH, following no link. Fails unless it is the inode that the launcher checked. */
int open_checked(const char *path, struct identity identity);

/* Builds the plan's root, noting each mount's id and adding its rule. Then it enters that root and lets go of the host's. */
void rootfs_enter(struct plan *plan, const struct ruleset *ruleset);

/*
 * Fails unless the plan's mounts are still good. The host can move one that is on a file of its own by renaming the
 * file, and detach it by removing the file. A file server can remove a bind's source, and reuse the inode's number.
 */
void rootfs_require_intact(const struct plan *plan);
