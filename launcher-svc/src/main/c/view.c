#include "view.h"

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
    struct statx status;
    int flags = AT_NO_AUTOMOUNT | AT_STATX_DONT_SYNC | (follow ? 0 : AT_SYMLINK_NOFOLLOW);
    unsigned wanted = STATX_TYPE | STATX_MODE | STATX_UID | STATX_GID | STATX_INO | STATX_MNT_ID;
    if (statx(folder, path, flags, wanted, &status) < 0) return false;
    *inode = (struct inode){status.stx_mnt_id, status.stx_ino, status.stx_uid, status.stx_gid, status.stx_mode};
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

bool view_lets_execute(const char *path) {
    for (uint32_t i = 0; i < shown->node_count; i++) {
        const struct node *node = &shown->nodes[i];
        size_t length = strlen(node->target);
        bool covers = strncmp(path, node->target, length) == 0 && (path[length] == '/' || path[length] == '\0');
        if (covers && (node->rights & K_LANDLOCK_ACCESS_FS_EXECUTE)) return true;
    }
    return false;
}
