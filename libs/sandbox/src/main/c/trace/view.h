/* The step's root as the tracer sees it. PID 1 shares it, so a path means the same to both. */
#pragma once

#include "protocol/plan.h"
#include "trace/evidence.h"

/* The plan's root must have been entered. */
void view_open(const struct plan *plan);

/* Never opens the file. Without `follow`, a link in the last place is what is described. */
bool view_look(const char *path, bool follow, struct inode *inode);

/* The node whose mount holds the inode. NULL for a mount that came along inside one of the host's trees. */
const struct node *view_node(const struct inode *inode);

enum origin view_origin(const struct inode *inode);

/* Whether a Landlock rule at or above the path lets files be executed. */
bool view_lets_execute(const char *path);

/* What is left of a path after a folder that holds it, which is empty for the folder itself; or else NULL. */
const char *view_below(const char *path, const char *folder);
