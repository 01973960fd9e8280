#include "trace/calls.h"

#include <fcntl.h>
#include <sys/fanotify.h>
#include <sys/inotify.h>
#include <sys/syscall.h>

#include "kernel.h"

#define PATH(path) .target = {NO_ARGUMENT, path}
#define AT(folder, path) .target = {folder, path}
#define DESCRIPTOR .target = {0, NO_ARGUMENT}
#define FOLLOWS .link = {true, 0, 0}
#define FOLLOWS_UNLESS(argument, flag) .link = {true, argument, flag}
#define FOLLOWS_IF(argument, flag) .link = {false, argument, flag}
#define AT_FLAGS(argument) FOLLOWS_UNLESS(argument, AT_SYMLINK_NOFOLLOW)
#define WITH(kind, argument) .detail = {DETAIL_##kind, argument}
#define TO(folder, path) .new_name = {folder, path}

const struct call CALLS[] = {
    {SYS_openat, OP_READ, NEED_READ, AT(0, 1), WITH(OPEN_FLAGS, 2)},
    {SYS_newfstatat, OP_STAT, NEED_LOOKUP, AT(0, 1), AT_FLAGS(3)},
    {SYS_statx, OP_STAT, NEED_LOOKUP, AT(0, 1), AT_FLAGS(2)},
    {SYS_truncate, OP_WRITE, NEED_WRITE, PATH(0), FOLLOWS},
    {SYS_mknodat, OP_CREATE, NEED_CREATE, AT(0, 1)},
    {SYS_execve, OP_EXECUTE, NEED_EXECUTE, PATH(0), FOLLOWS},
    {SYS_execveat, OP_EXECUTE, NEED_EXECUTE, AT(0, 1), AT_FLAGS(4)},
    {SYS_statfs, OP_STAT, NEED_LOOKUP, PATH(0), FOLLOWS},
    {NR_FILE_GETATTR, OP_STAT, NEED_LOOKUP, AT(0, 1), AT_FLAGS(4)},
    {SYS_faccessat, OP_ACCESS, NEED_LOOKUP, AT(0, 1), FOLLOWS, WITH(ACCESS_MODE, 2)},
    {NR_FACCESSAT2, OP_ACCESS, NEED_LOOKUP, AT(0, 1), AT_FLAGS(3), WITH(ACCESS_MODE, 2)},
    {SYS_readlinkat, OP_READLINK, NEED_LOOKUP, AT(0, 1)},
    {SYS_chdir, OP_CHDIR, NEED_ENTER, PATH(0), FOLLOWS},
    {SYS_fchdir, OP_CHDIR, NEED_ENTER, DESCRIPTOR},
    {SYS_mkdirat, OP_MKDIR, NEED_CREATE, AT(0, 1)},
    {SYS_unlinkat, OP_REMOVE, NEED_REMOVE, AT(0, 1)},
    {SYS_renameat, OP_RENAME, NEED_REMOVE, AT(0, 1), TO(2, 3)},
    {SYS_renameat2, OP_RENAME, NEED_REMOVE, AT(0, 1), TO(2, 3)},
    {SYS_linkat, OP_LINK, NEED_READ, AT(0, 1), FOLLOWS_IF(4, AT_SYMLINK_FOLLOW), TO(2, 3)},
    {SYS_symlinkat, OP_SYMLINK, NEED_CREATE, AT(1, 2)},
    {SYS_fchmod, OP_CHMOD, NEED_OWN, DESCRIPTOR, WITH(MODE, 1)},
    {SYS_fchmodat, OP_CHMOD, NEED_OWN, AT(0, 1), FOLLOWS, WITH(MODE, 2)},
    {NR_FCHMODAT2, OP_CHMOD, NEED_OWN, AT(0, 1), AT_FLAGS(3), WITH(MODE, 2)},
    {NR_FILE_SETATTR, OP_CHMOD, NEED_OWN, AT(0, 1), AT_FLAGS(4)},
    {SYS_fchown, OP_CHOWN, NEED_OWN, DESCRIPTOR},
    {SYS_fchownat, OP_CHOWN, NEED_OWN, AT(0, 1), AT_FLAGS(4)},
    {SYS_utimensat, OP_UTIME, NEED_OWN, AT(0, 1), AT_FLAGS(3), WITH(TIMESPECS, 2)},
    {SYS_getxattr, OP_XATTR, NEED_READ, PATH(0), FOLLOWS},
    {SYS_lgetxattr, OP_XATTR, NEED_READ, PATH(0)},
    {SYS_fgetxattr, OP_XATTR, NEED_READ, DESCRIPTOR},
    {NR_GETXATTRAT, OP_XATTR, NEED_READ, AT(0, 1), AT_FLAGS(2)},
    {SYS_listxattr, OP_XATTR, NEED_LOOKUP, PATH(0), FOLLOWS},
    {SYS_llistxattr, OP_XATTR, NEED_LOOKUP, PATH(0)},
    {NR_LISTXATTRAT, OP_XATTR, NEED_LOOKUP, AT(0, 1), AT_FLAGS(2)},
    {SYS_setxattr, OP_XATTR, NEED_WRITE, PATH(0), FOLLOWS, WITH(XATTR_NAME, 1)},
    {SYS_lsetxattr, OP_XATTR, NEED_WRITE, PATH(0), WITH(XATTR_NAME, 1)},
    {SYS_fsetxattr, OP_XATTR, NEED_WRITE, DESCRIPTOR, WITH(XATTR_NAME, 1)},
    {NR_SETXATTRAT, OP_XATTR, NEED_WRITE, AT(0, 1), AT_FLAGS(2), WITH(XATTR_NAME, 3)},
    {SYS_removexattr, OP_XATTR, NEED_WRITE, PATH(0), FOLLOWS, WITH(XATTR_NAME, 1)},
    {SYS_lremovexattr, OP_XATTR, NEED_WRITE, PATH(0), WITH(XATTR_NAME, 1)},
    {SYS_fremovexattr, OP_XATTR, NEED_WRITE, DESCRIPTOR, WITH(XATTR_NAME, 1)},
    {NR_REMOVEXATTRAT, OP_XATTR, NEED_WRITE, AT(0, 1), AT_FLAGS(2), WITH(XATTR_NAME, 3)},
    {SYS_inotify_add_watch, OP_WATCH, NEED_READ, PATH(1), FOLLOWS_UNLESS(2, IN_DONT_FOLLOW)},
    {SYS_fanotify_mark, OP_WATCH, NEED_READ, AT(3, 4), FOLLOWS_UNLESS(1, FAN_MARK_DONT_FOLLOW)},
    {SYS_connect, OP_CONNECT, NEED_WRITE, FOLLOWS, WITH(ADDRESS, 1)},
    {SYS_sendto, OP_CONNECT, NEED_WRITE, FOLLOWS, WITH(ADDRESS, 4)},
    {SYS_sendmsg, OP_CONNECT, NEED_WRITE, FOLLOWS, WITH(MESSAGE, 1)},
    /* It fails only if its first message does. */
    {SYS_sendmmsg, OP_CONNECT, NEED_WRITE, FOLLOWS, WITH(MESSAGE, 1)},
    {SYS_bind, OP_BIND, NEED_CREATE, WITH(ADDRESS, 1)},
#ifdef __x86_64__
    {SYS_open, OP_READ, NEED_READ, PATH(0), WITH(OPEN_FLAGS, 1)},
    {SYS_creat, OP_WRITE, NEED_WRITE, PATH(0), WITH(OPEN_FLAGS, NO_ARGUMENT)},
    {SYS_mknod, OP_CREATE, NEED_CREATE, PATH(0)},
    {SYS_stat, OP_STAT, NEED_LOOKUP, PATH(0), FOLLOWS},
    {SYS_lstat, OP_STAT, NEED_LOOKUP, PATH(0)},
    {SYS_access, OP_ACCESS, NEED_LOOKUP, PATH(0), FOLLOWS, WITH(ACCESS_MODE, 1)},
    {SYS_readlink, OP_READLINK, NEED_LOOKUP, PATH(0)},
    {SYS_mkdir, OP_MKDIR, NEED_CREATE, PATH(0)},
    {SYS_rmdir, OP_REMOVE, NEED_REMOVE, PATH(0)},
    {SYS_unlink, OP_REMOVE, NEED_REMOVE, PATH(0)},
    {SYS_rename, OP_RENAME, NEED_REMOVE, PATH(0), TO(NO_ARGUMENT, 1)},
    {SYS_link, OP_LINK, NEED_READ, PATH(0), TO(NO_ARGUMENT, 1)},
    {SYS_symlink, OP_SYMLINK, NEED_CREATE, PATH(1)},
    {SYS_chmod, OP_CHMOD, NEED_OWN, PATH(0), FOLLOWS, WITH(MODE, 1)},
    {SYS_chown, OP_CHOWN, NEED_OWN, PATH(0), FOLLOWS},
    {SYS_lchown, OP_CHOWN, NEED_OWN, PATH(0)},
    {SYS_utime, OP_UTIME, NEED_OWN, PATH(0), FOLLOWS, WITH(TIMES, 1)},
    {SYS_utimes, OP_UTIME, NEED_OWN, PATH(0), FOLLOWS, WITH(TIMES, 1)},
    {SYS_futimesat, OP_UTIME, NEED_OWN, AT(0, 1), FOLLOWS, WITH(TIMES, 2)},
#endif
};

const size_t CALL_COUNT = sizeof CALLS / sizeof *CALLS;

const struct call *call_numbered(int number) {
    for (size_t i = 0; i < CALL_COUNT; i++) {
        if (CALLS[i].number == number) return &CALLS[i];
    }
    return NULL;
}

bool call_only_looks(const struct call *call) {
    return call->operation == OP_STAT || call->operation == OP_ACCESS;
}

bool call_is_on_socket(const struct call *call) {
    return call->operation == OP_CONNECT || call->operation == OP_BIND;
}

bool call_changes_metadata(const struct call *call) {
    return call->need == NEED_OWN || call->detail.kind == DETAIL_XATTR_NAME;
}

bool call_forks(int number) {
#ifdef __x86_64__
    if (number == SYS_fork || number == SYS_vfork) return true;
#endif
    return number == SYS_clone;
}
