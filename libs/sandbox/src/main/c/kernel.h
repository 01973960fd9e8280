/* Kernel interfaces newer than the oldest supported headers. The numbers are the same on x86-64 and aarch64. */
#pragma once

#include <stdint.h>

enum {
    NR_IO_URING_SETUP = 425,
    NR_IO_URING_ENTER = 426,
    NR_IO_URING_REGISTER = 427,
    NR_OPEN_TREE = 428,
    NR_MOVE_MOUNT = 429,
    NR_FSOPEN = 430,
    NR_FSCONFIG = 431,
    NR_FSMOUNT = 432,
    NR_FSPICK = 433,
    NR_PIDFD_OPEN = 434,
    NR_CLONE3 = 435,
    NR_CLOSE_RANGE = 436,
    NR_OPENAT2 = 437,
    NR_PIDFD_GETFD = 438,
    NR_FACCESSAT2 = 439,
    NR_MOUNT_SETATTR = 442,
    NR_LANDLOCK_CREATE_RULESET = 444,
    NR_LANDLOCK_ADD_RULE = 445,
    NR_LANDLOCK_RESTRICT_SELF = 446,
    NR_FCHMODAT2 = 452,
    NR_SETXATTRAT = 463,
    NR_GETXATTRAT = 464,
    NR_LISTXATTRAT = 465,
    NR_REMOVEXATTRAT = 466,
    NR_OPEN_TREE_ATTR = 467,
    NR_FILE_GETATTR = 468,
    NR_FILE_SETATTR = 469,
};

/* Prefixed, because some C libraries define the kernel's own names and some do not. */
enum {
    K_AT_RECURSIVE = 0x8000,
    K_AT_STATX_FORCE_SYNC = 0x2000,
    K_AT_STATX_DONT_SYNC = 0x4000,
    K_CLOSE_RANGE_CLOEXEC = 4,
    K_ERESTARTNOHAND = 514,
    K_FSCONFIG_SET_STRING = 1,
    K_FSCONFIG_CMD_CREATE = 6,
    K_FSMOUNT_CLOEXEC = 1,
    K_FSOPEN_CLOEXEC = 1,
    K_LANDLOCK_ACCESS_FS_EXECUTE = 1,
    K_MOUNT_ATTR_RDONLY = 1,
    K_MOVE_MOUNT_F_EMPTY_PATH = 0x04,
    K_MOVE_MOUNT_T_EMPTY_PATH = 0x40,
    K_OPEN_TREE_CLONE = 1,
    K_PID_MAX_LIMIT = 1 << 22,
    K_PIDFD_THREAD = 0200,
    K_RESOLVE_NO_SYMLINKS = 0x04,
    K_RESOLVE_IN_ROOT = 0x10,
    K_SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV = 1 << 5,
    K_STATX_WANTED = 0x111b, /* Type, mode, uid, gid, inode and mount. */
};

#define K_CLONE_INTO_CGROUP 0x200000000ULL

struct k_clone_args {
    uint64_t flags, pidfd, child_tid, parent_tid, exit_signal, stack, stack_size, tls, set_tid, set_tid_size, cgroup;
};

struct k_open_how {
    uint64_t flags, mode, resolve;
};

struct k_statx {
    uint32_t mask, block_size;
    uint64_t attributes;
    uint32_t links, uid, gid;
    uint16_t mode;
    uint64_t inode, sizes_and_times[13], mount, rest[13];
};
_Static_assert(sizeof(struct k_statx) == 256, "the kernel's struct statx");

struct k_mount_attr {
    uint64_t set, clear, propagation, user_namespace;
};
