#include "setup/public_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel.h"
#include "setup/privileges.h"
#include "setup/rootfs.h"

static const char EMPTY_LAYER[] = ".empty";

/* An overlay with no writable layer needs two others. */
static int open_empty_layer(int root) {
    if (mkdirat(root, EMPTY_LAYER, 0555) < 0 && errno != EEXIST) fail("create an empty layer", NULL);
    return must(openat(root, EMPTY_LAYER, O_PATH | O_CLOEXEC), "open the empty layer", NULL);
}

static bool create(int context, const char *layers) {
    if (syscall(NR_FSCONFIG, context, K_FSCONFIG_SET_STRING, "lowerdir", layers, 0) < 0) return false;
    privileges_use_files_as_nobody();
    int error = syscall(NR_FSCONFIG, context, K_FSCONFIG_CMD_CREATE, NULL, NULL, 0) < 0 ? errno : 0;
    privileges_use_files_as_root();
    errno = error;
    return error == 0;
}

int public_tree_mount(const struct node *node, int root) {
    int source = open_checked(node->source, node->identity), empty = open_empty_layer(root);
    char layers[64];
    snprintf(layers, sizeof layers, "/proc/self/fd/%d:/proc/self/fd/%d", source, empty);
    int context = must(syscall(NR_FSOPEN, "overlay", K_FSOPEN_CLOEXEC), "open an overlay filesystem for", node->target);
    int tree = -1;
    if (create(context, layers)) {
        tree = must(syscall(NR_FSMOUNT, context, K_FSMOUNT_CLOEXEC, node->attributes), "mount", node->target);
    } else if (errno != EINVAL || node->holder != NO_HOLDER) {
        fail("create an overlay for", node->target);
    }
    close(context);
    close(empty);
    close(source);
    return tree;
}
