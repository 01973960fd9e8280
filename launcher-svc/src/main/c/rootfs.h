#pragma once

#include "landlock.h"
#include "plan.h"

/* Opens a host path with O_PATH, following no link. Fails unless it is the inode that the launcher checked. */
int open_checked(const char *path, struct identity identity);

/* Builds the plan's root, noting each mount's id and adding its rule, then enters it and lets go of the host's. */
void rootfs_enter(struct plan *plan, const struct ruleset *ruleset);
