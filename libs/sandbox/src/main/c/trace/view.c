#include "trace/view.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"

static const struct plan *shown;

void view_open(const struct plan *plan) {
    shown = plan;
}

static bool look_at(int folder, const char *path, bool follow, struct inode *inode) {
    struct k_statx status;
    int flags = AT_NO_AUTOMOUNT | K_AT_STATX_DONT_SYNC | (follow ? 0 : AT_SYMLINK_NOFOLLOW);
    if (syscall(SYS_statx, folder, path, flags, K_STATX_WANTED, &status) < 0) return false;
    *inode = (struct inode){status.mount, status.inode, status.uid, status.gid, status.mode};
    return true;
}

/* A path that is too long for one call is taken in parts. */
static bool look_from(int folder, const char *path, bool follow, struct inode *inode) {
    if (strlen(path) < PATH_MAX) return look_at(folder, path, follow, inode);
    const char *slash = memrchr(path, '/', PATH_MAX);
    if (!slash) return false;
    char head[PATH_MAX];
    *(char *)mempcpy(head, path, (size_t)(slash - path)) = '\0';
    int next = openat(folder, head, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (next < 0) return false;
    bool found = look_from(next, slash + 1, follow, inode);
    close(next);
    return found;
}

bool view_look(const char *path, bool follow, struct inode *inode) {
    return look_from(AT_FDCWD, path, follow, inode);
}

const struct node *view_node(const struct inode *inode) {
    for (uint32_t i = 0; i < shown->node_count; i++) {
        if (shown->nodes[i].mount == inode->mount) return &shown->nodes[i];
    }
    return NULL;
}

enum origin view_origin(const struct inode *inode) {
    const struct node *node = view_node(inode);
    return node ? node->origin : ORIGIN_HOST;
}

const char *view_below(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0') ? path + length : NULL;
}

bool view_lets_execute(const char *path) {
    for (const struct node *node = shown->nodes; node < shown->nodes + shown->node_count; node++) {
        if (view_below(path, node->target) && (node->rights & K_LANDLOCK_ACCESS_FS_EXECUTE)) return true;
    }
    return false;
}
