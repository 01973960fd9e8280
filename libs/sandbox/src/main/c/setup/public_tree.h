/*
 * Shows of a host's folder only what any user may read, whoever looks. An overlay reaches its layers with the
 * credentials of the process that made it, so one that "nobody" has made opens nothing that is root's alone.
 */
#pragma once

#include "protocol/plan.h"

/*
 * Returns a detached, read-only mount, without the source's submounts; or -1 if the source is itself such a submount, and
 * of a kind that takes no overlay. It keeps an empty folder in `root`. Needs root.
 */
int public_tree_mount(const struct node *node, int root);
