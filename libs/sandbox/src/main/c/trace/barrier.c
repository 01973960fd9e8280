#include "trace/barrier.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "kernel.h"
#include "setup/proc_file.h"
#include "trace/view.h"

static const struct account *caller;
static bool knows_owners;

void barrier_open(const struct account *account, bool as_root) {
    caller = account;
    knows_owners = as_root;
}

bool barrier_knows_owners(void) {
    return knows_owners;
}

static bool in_group(gid_t gid) {
    for (uint32_t i = 0; i < caller->group_count; i++) {
        if (caller->groups[i] == gid) return true;
    }
    return caller->gid == gid;
}

static bool holds(unsigned bits, int access) {
    return (bits & (unsigned)access) == (unsigned)access;
}

/* With an access list, the mode's group bits are the most that any named user or group gets. */
static bool access_list_allows(const char *path, const struct inode *inode, int access) {
    enum { MAX_ENTRIES = 500 };
    struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[MAX_ENTRIES];
    } list;
    if (!holds(inode->mode >> 3, access)) return false;
    ssize_t length = lgetxattr(path, "system.posix_acl_access", &list, sizeof list);
    if (length < (ssize_t)sizeof list.header) return false;
    size_t count = ((size_t)length - sizeof list.header) / sizeof *list.entries;
    for (size_t i = 0; i < count; i++) {
        const struct posix_acl_xattr_entry *entry = &list.entries[i];
        if (entry->e_tag == ACL_USER && entry->e_id == caller->uid) return holds(entry->e_perm, access);
        if (entry->e_tag == ACL_GROUP && in_group(entry->e_id) && holds(entry->e_perm, access)) return true;
    }
    return false;
}

static bool allows(const char *path, const struct inode *inode, int access) {
    if (holds(inode->mode >> 6 & inode->mode >> 3 & inode->mode, access)) return true;
    const struct node *node = view_node(inode);
    if (node && node->kind == NODE_PUBLIC_TREE && !holds(inode->mode, access & ~W_OK)) return false;
    /* In a user namespace PID 1 is the account, and access() sets its capabilities aside. */
    if (!knows_owners) return faccessat(AT_FDCWD, path, access, 0) == 0 || errno != EACCES;
    if (inode->uid == caller->uid) return holds(inode->mode >> 6, access);
    return holds(inode->mode >> (in_group(inode->gid) ? 3 : 0), access) || access_list_allows(path, inode, access);
}

/* The modes of masks and scaffolding are the sandbox's means, not a cause. Where the step may write, they are its own. */
static bool is_sandboxs_doing(const struct inode *inode) {
    const struct node *node = view_node(inode);
    return node && node->origin == ORIGIN_SANDBOX &&
           ((node->attributes & K_MOUNT_ATTR_RDONLY) || inode->uid != caller->uid);
}

static void record(struct place *place, enum barrier_kind kind, const char *path, const struct inode *inode) {
    if (place->barrier.kind != BARRIER_NONE || is_sandboxs_doing(inode)) return;
    place->barrier.kind = kind;
    place->barrier.inode = *inode;
    strcpy(place->barrier.path, path);
}

static bool is_foreign(const struct place *place) {
    return place->missing == 0 && place->inode.uid != caller->uid;
}

void barrier_check_passage(struct place *place) {
    if (place->barrier.kind != BARRIER_NONE || allows(place->path, &place->inode, X_OK)) return;
    record(place, BARRIER_ON_THE_WAY, place->path, &place->inode);
}

void barrier_check_access(struct place *place, int access) {
    if (place->missing > 0 || allows(place->path, &place->inode, access)) return;
    record(place, BARRIER_AT_END, place->path, &place->inode);
}

void barrier_check_owner(struct place *place) {
    if (is_foreign(place)) record(place, BARRIER_AT_END, place->path, &place->inode);
}

void barrier_check_touch(struct place *place) {
    if (is_foreign(place)) barrier_check_access(place, W_OK);
}

/* Distributions turn it on, so that is assumed where the setting cannot be read. */
static bool hard_links_are_protected(void) {
    return proc_file_initial("/proc/sys/fs/protected_hardlinks") != '0';
}

void barrier_check_link(struct place *place) {
    if (!is_foreign(place) || !hard_links_are_protected()) return;
    uint32_t mode = place->inode.mode;
    if (!S_ISREG(mode) || (mode & S_ISUID) || holds(mode, S_ISGID | S_IXGRP)) barrier_check_owner(place);
    barrier_check_access(place, R_OK | W_OK);
}

void barrier_check_name(struct place *place) {
    if (place->missing > 1 || place->path[1] == '\0') return;
    char path[MAX_RESOLVED];
    strcpy(path, place->path);
    char *slash = strrchr(path, '/');
    slash[slash == path] = '\0';
    struct inode folder = place->inode;
    if ((place->missing == 0 && !view_look(path, false, &folder)) || !S_ISDIR(folder.mode)) return;
    bool held_by_sticky_bit = (folder.mode & S_ISVTX) && folder.uid != caller->uid && is_foreign(place);
    if (held_by_sticky_bit || !allows(path, &folder, W_OK | X_OK)) record(place, BARRIER_AT_END, path, &folder);
}
