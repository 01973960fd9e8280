#include "trace/set_id.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "trace/resolve.h"

bool set_id_is_asked(const struct call *call, const struct made_call *made) {
    return call->detail.kind == DETAIL_MODE && (made->arguments[call->detail.argument] & SET_ID_BITS);
}

/* Like the two below, it returns a descriptor or a negated errno. */
static int open_descriptor(pid_t thread, int number) {
    char link[64];
    snprintf(link, sizeof link, "/proc/%d/fd/%d", thread, number);
    int inode = open(link, O_PATH | O_CLOEXEC);
    return inode >= 0 ? inode : errno == ENOENT ? -EBADF : -EPERM;
}

/* PID 1 can pass folders that the account cannot, so it opens only what the account's walk has reached. */
static int open_path(const struct lookup *lookup, const char *path) {
    static struct place place;
    if (!resolve(lookup, path, &place)) return -EPERM;
    if (place.barrier.kind != BARRIER_NONE) return -EACCES;
    int inode = open(place.path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (inode < 0) return -errno;
    struct stat status;
    if (place.missing == 0 && fstat(inode, &status) == 0 && status.st_ino == place.inode.number) return inode;
    close(inode);
    return -ENOENT;
}

static int open_target(const struct call *call, const struct made_call *made) {
    int folder = call->target.folder == NO_ARGUMENT ? AT_FDCWD : (int)made->arguments[call->target.folder];
    if (call->target.path == NO_ARGUMENT) return open_descriptor(made->thread, folder);
    char path[PATH_MAX];
    if (!tracee_read_string(made->thread, made->arguments[call->target.path], path, sizeof path)) return -EPERM;
    uint64_t flags = call->link.flag ? made->arguments[call->link.argument] : 0;
    if (!path[0] && !(flags & AT_EMPTY_PATH)) return -ENOENT;
    if (!path[0] && folder != AT_FDCWD) return open_descriptor(made->thread, folder);
    struct lookup lookup = {.thread = made->thread, .folder = folder, .follow = !(flags & AT_SYMLINK_NOFOLLOW)};
    return open_path(&lookup, path);
}

static int change_mode(int inode, mode_t mode) {
    struct stat status;
    if (fstat(inode, &status) < 0) return errno;
    if (S_ISLNK(status.st_mode)) return EOPNOTSUPP;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", inode);
    return chmod(link, S_ISDIR(status.st_mode) ? mode : mode & ~(mode_t)SET_ID_BITS) < 0 ? errno : 0;
}

int set_id_chmod(const struct call *call, const struct made_call *made) {
    int inode = open_target(call, made);
    if (inode < 0) return -inode;
    int error = change_mode(inode, made->arguments[call->detail.argument] & 07777);
    close(inode);
    return error;
}
