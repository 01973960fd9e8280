/* What is known of one call, as FailedCall.java has it. The step can falsify it, so nothing is allowed by it alone. */
#pragma once

#include <limits.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/un.h>

#include "setup/refusals.h"

/* In the order of Operation.java. */
enum operation {
    OP_READ, OP_LIST, OP_WRITE, OP_CREATE, OP_EXECUTE, OP_STAT, OP_ACCESS, OP_READLINK, OP_CHDIR, OP_MKDIR, OP_REMOVE,
    OP_RENAME, OP_LINK, OP_SYMLINK, OP_CHMOD, OP_CHOWN, OP_UTIME, OP_XATTR, OP_WATCH, OP_CONNECT, OP_BIND,
    OP_CALL,
};

/* In the order of Need.java. */
enum need { NEED_LOOKUP, NEED_ENTER, NEED_READ, NEED_EXECUTE, NEED_WRITE, NEED_CREATE, NEED_REMOVE, NEED_OWN };

/* A working folder and a relative path, each as long as the kernel allows. */
enum { MAX_RESOLVED = 2 * PATH_MAX };

struct inode {
    uint64_t mount, number;
    uint32_t uid, gid, mode;
};

enum barrier_kind { BARRIER_NONE, BARRIER_AT_END, BARRIER_ON_THE_WAY };

struct barrier {
    enum barrier_kind kind;
    struct inode inode;
    char path[MAX_RESOLVED];
};

/* Where a path leads in the step's view. */
struct place {
    uint32_t missing;   /* How many trailing names do not exist. */
    struct inode inode; /* The deepest that does. */
    struct barrier barrier;
    char path[MAX_RESOLVED];
};

struct file_target {
    enum need need;
    struct place place;
    char written[PATH_MAX];
};

enum target_kind { TARGET_FILE = 1, TARGET_ADDRESS, TARGET_ABSTRACT_SOCKET, TARGET_SYSTEM_CALL };

struct target {
    enum target_kind kind;
    union {
        struct file_target file;
        struct {
            char text[INET6_ADDRSTRLEN];
            uint16_t port;
            bool loopback;
        } address;
        struct {
            char name[sizeof(struct sockaddr_un)];
            size_t length;
        } abstract;
        const struct refusal *refusal;
    };
};

struct evidence {
    enum operation operation;
    int error;
    bool has_other;
    char program[PATH_MAX];
    struct target target, other;
};
