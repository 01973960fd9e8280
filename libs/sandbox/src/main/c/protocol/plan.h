/* What the launcher decided, as the helper carries it out. The helper adds no path and no right of its own. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "protocol/channel.h"

struct bytes {
    const char *data;
    size_t length;
};

/* The inode that the launcher checked. Inode 0 stands for any. */
struct identity {
    uint64_t device, inode;
};

enum node_kind { NODE_BIND = 1, NODE_FILESYSTEM, NODE_FILE, NODE_LINK, NODE_FOLDER, NODE_PUBLIC_TREE };

/* Whose files a mount holds. A system tree is the host's too. In the order of Layout.Origin. */
enum origin { ORIGIN_SANDBOX, ORIGIN_HOST, ORIGIN_SYSTEM };

#define NO_HOLDER UINT32_MAX
#define NO_MOUNT UINT64_MAX

/* One entry of the new root. A mount comes before all that lies in it, and the first node is the root itself. */
struct node {
    enum node_kind kind;
    const char *target;
    uint32_t holder;          /* The NODE_FILESYSTEM in which to create the target; with NO_HOLDER it must exist. */
    struct identity identity; /* Of the source on the host. */
    struct identity covered;  /* Of a target that exists. */
    uint64_t attributes;      /* MOUNT_ATTR_* */
    uint64_t rights;          /* LANDLOCK_ACCESS_FS_*, for all beneath the target. */
    const char *source;       /* A path on the host, a filesystem's type or a link's text. */
    char **options;           /* A filesystem's keys and values, alternating. */
    uint32_t mode;            /* A file's. */
    struct bytes content;     /* A file's. */
    enum origin origin;
    uint64_t mount; /* Its id, once it is mounted. */
    int filesystem; /* A NODE_FILESYSTEM's descriptor, while the root is being built. */
};

struct account {
    uid_t uid;
    gid_t gid;
    uint32_t group_count;
    gid_t *groups;
};

/* 0 is no limit. */
struct limits {
    uint64_t processes, file_bytes, cpu_seconds;
    const char *cgroup; /* Its path; empty if the host has none to give. */
    int counter; /* The user namespace in which to count the processes, once the helper has made it; or -1. */
};

enum trace { TRACE_OFF, TRACE_OPENS, TRACE_FULL };

/* In the order of Guard.Kind. */
enum guard_kind { GUARD_BLOCKED, GUARD_READ_ONLY, GUARD_HIDDEN };

/* A name in a folder of the host's that only its node keeps from the step. With no node, it must stay missing. */
struct guard {
    enum guard_kind kind;
    bool may_vanish; /* The step could put nothing in its place. */
    const char *path;
    uint64_t mount; /* Its node's, once the root is built. */
};

/* What to ask of the kernel in place of running a command. */
struct access_probe {
    enum { PROBE_NONE, PROBE_READ, PROBE_WRITE } kind;
    const char *path;
};

/* 0 by 0 is no terminal. */
struct window {
    uint32_t columns, rows;
};

/* Where egress-svc has its socket, and what to say to it. With an empty folder the step has no way out. */
struct egress {
    const char *folder, *greeting;
};

/* One sandbox. */
struct plan {
    struct account account;
    uid_t service_uid; /* Whose folders are prepared for the account; -1 if that does not apply. */
    struct limits limits;
    uint32_t grace_millis;
    enum trace trace; /* Which calls are reported. */
    enum trace stops; /* Which calls stop for the tracer; decided by PID 1. */
    struct access_probe probe;
    bool host_network;
    struct egress egress;
    const char *host_cwd; /* Empty if the working folder has no counterpart on the host. */
    struct identity cwd_identity;
    uint32_t guard_count;
    struct guard *guards;
    uint32_t node_count;
    struct node *nodes;
};

/* The plan points into the frame's body. */
struct plan plan_parse(const struct frame *frame);

/* What to run in the sandbox. */
struct invocation {
    char **argv, **env;
    const char *cwd;
    bool needs_cwd; /* Else a command that cannot enter it stays where the step began. */
    struct window terminal;
    struct bytes input;
    bool streams_input; /* It comes in later orders instead. */
};

/* It points into the frame's body. */
struct invocation invocation_parse(const struct frame *frame, const struct plan *plan);

void invocation_free(struct invocation *invocation);
