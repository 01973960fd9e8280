#include "setup/rootfs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"
#include "setup/public_tree.h"

/* Anyone may pass, nobody may list: a listing would show a part of the host's folder as if it were the whole. */
enum { SCAFFOLD_MODE = 0111 };

static const char STAGED_FILE[] = ".staged";

struct builder {
    const struct node *nodes; /* The first is the new root. */
    const struct ruleset *ruleset;
};

static int open_without_links(int root, const char *path, uint64_t flags, struct identity identity) {
    struct k_open_how how = {
        .flags = O_PATH | O_CLOEXEC | flags,
        .resolve = K_RESOLVE_NO_SYMLINKS | (root == AT_FDCWD ? 0 : K_RESOLVE_IN_ROOT),
    };
    int fd = must(syscall(NR_OPENAT2, root, path, &how, sizeof how), "open without links", path);
    if (identity.inode == 0) return fd;
    struct stat status;
    must(fstat(fd, &status), "inspect", path);
    if (status.st_dev != identity.device || status.st_ino != identity.inode) {
        errno = ESTALE;
        fail("find the inode that was checked at", path);
    }
    return fd;
}

int open_checked(const char *path, struct identity identity) {
    return open_without_links(AT_FDCWD, path, 0, identity);
}

static void set_attributes(int mount, unsigned flags, uint64_t attributes, const char *path) {
    struct k_mount_attr change = {.set = attributes};
    must(syscall(NR_MOUNT_SETATTR, mount, "", AT_EMPTY_PATH | flags, &change, sizeof change), "restrict the mount at",
         path);
}

/* Takes over the source. Submounts come along, under the same restrictions. */
static int clone_tree(int source, const struct node *node) {
    unsigned flags = K_OPEN_TREE_CLONE | O_CLOEXEC | AT_EMPTY_PATH | K_AT_RECURSIVE;
    int tree = must(syscall(NR_OPEN_TREE, source, "", flags), "clone the mount for", node->target);
    close(source);
    set_attributes(tree, K_AT_RECURSIVE, node->attributes, node->target);
    return tree;
}

/* Writable for now, since it may have to hold mount points. */
static int new_filesystem(const struct node *node) {
    int context = must(syscall(NR_FSOPEN, node->source, K_FSOPEN_CLOEXEC), "open a filesystem for", node->target);
    for (char **option = node->options; option[0] && option[1]; option += 2) {
        must(syscall(NR_FSCONFIG, context, K_FSCONFIG_SET_STRING, option[0], option[1], 0), "configure", node->target);
    }
    must(syscall(NR_FSCONFIG, context, K_FSCONFIG_CMD_CREATE, NULL, NULL, 0), "create a filesystem for", node->target);
    uint64_t attributes = node->attributes & ~(uint64_t)K_MOUNT_ATTR_RDONLY;
    int tree = must(syscall(NR_FSMOUNT, context, K_FSMOUNT_CLOEXEC, attributes), "mount", node->target);
    close(context);
    return tree;
}

static int closed_folder(const struct node *node) {
    struct node mask = {.target = node->target, .source = "tmpfs", .options = (char *[]){"mode", "0", NULL}};
    int tree = new_filesystem(&mask);
    set_attributes(tree, 0, node->attributes, node->target);
    return tree;
}

static int stage_file(int root, const struct node *node) {
    int file = must(openat(root, STAGED_FILE, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, node->mode), "create",
                    node->target);
    for (size_t done = 0; done < node->content.length;) {
        done += (size_t)must(write(file, node->content.data + done, node->content.length - done), "write", node->target);
    }
    close(file);
    return must(openat(root, STAGED_FILE, O_PATH | O_CLOEXEC), "open", node->target);
}

/*
 * Where a target lies in its holder. That is a fresh filesystem, and the launcher plans nothing beneath a link, so
 * nothing is ever created on the host.
 */
struct spot {
    int holder;
    const char *path;
};

static struct spot spot_of(const struct builder *builder, const struct node *node) {
    const struct node *holder = &builder->nodes[node->holder];
    const char *below = node->target + strlen(holder->target);
    return (struct spot){holder->filesystem, below + (below[0] == '/')};
}

static void create_parents(struct spot spot, const char *target) {
    char *path = strdup(spot.path);
    if (!path) fail("allocate", target);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdirat(spot.holder, path, SCAFFOLD_MODE) < 0 && errno != EEXIST) fail("create a parent of", target);
        *slash = '/';
    }
    free(path);
}

static int create_at(struct spot spot, const struct node *node, bool folder) {
    if (node->kind == NODE_LINK) return symlinkat(node->source, spot.holder, spot.path);
    return folder ? mkdirat(spot.holder, spot.path, SCAFFOLD_MODE) : mknodat(spot.holder, spot.path, S_IFREG, 0);
}

static void create_target(struct spot spot, const struct node *node, bool folder) {
    int created = create_at(spot, node, folder);
    if (created < 0 && errno == ENOENT) {
        create_parents(spot, node->target);
        created = create_at(spot, node, folder);
    }
    if (created < 0) fail("create", node->target);
}

static struct k_statx inspect_mount(int tree, int flags, const char *path) {
    struct k_statx status;
    must(syscall(SYS_statx, tree, "", AT_EMPTY_PATH | flags, K_STATX_WANTED, &status), "identify the mount at", path);
    return status;
}

static void move_mount_to(int tree, int folder, const char *path, const char *target) {
    must(syscall(NR_MOVE_MOUNT, tree, "", folder, path, K_MOVE_MOUNT_F_EMPTY_PATH | K_MOVE_MOUNT_T_EMPTY_PATH),
         "attach the mount at", target);
}

static void attach(const struct builder *builder, struct node *node, int tree) {
    struct k_statx status = inspect_mount(tree, 0, node->target);
    bool folder = S_ISDIR(status.mode);
    if (node->holder == NO_HOLDER) {
        int point = open_without_links(builder->nodes[0].filesystem, node->target, O_NOFOLLOW, node->covered);
        move_mount_to(tree, point, "", node->target);
        close(point);
    } else {
        struct spot spot = spot_of(builder, node);
        create_target(spot, node, folder);
        move_mount_to(tree, spot.holder, spot.path, node->target);
    }
    node->mount = status.mount;
    landlock_allow(builder->ruleset, tree, folder, node->rights, node->target);
}

static void place(const struct builder *builder, struct node *node) {
    int root = builder->nodes[0].filesystem, tree;
    switch (node->kind) {
    case NODE_BIND:
        tree = clone_tree(open_checked(node->source, node->identity), node);
        attach(builder, node, tree);
        close(tree);
        break;
    case NODE_PUBLIC_TREE:
        tree = public_tree_mount(node, root);
        if (tree < 0) tree = closed_folder(node);
        attach(builder, node, tree);
        close(tree);
        break;
    case NODE_FILESYSTEM:
        node->filesystem = new_filesystem(node);
        attach(builder, node, node->filesystem);
        break;
    case NODE_FILE:
        tree = clone_tree(stage_file(root, node), node);
        attach(builder, node, tree);
        close(tree);
        must(unlinkat(root, STAGED_FILE, 0), "remove the staged copy of", node->target);
        break;
    case NODE_LINK:
    case NODE_FOLDER:
        create_target(spot_of(builder, node), node, true);
        break;
    }
}

static void build(struct node *nodes, uint32_t count, const struct ruleset *ruleset) {
    /* First of all: under shared mounts, as with systemd, whatever follows would propagate to the host. */
    must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "make private the mounts below", "/");
    umask(0);

    /* Stacked on the old root, the new one hides nothing: absolute paths start beneath it until the pivot. */
    int root = nodes[0].filesystem = new_filesystem(&nodes[0]);
    move_mount_to(root, AT_FDCWD, "/", "/");
    nodes[0].mount = inspect_mount(root, 0, "/").mount;
    for (uint32_t i = 1; i < count; i++) place(&(struct builder){nodes, ruleset}, &nodes[i]);
}

void rootfs_enter(struct plan *plan, const struct ruleset *ruleset) {
    stage("mounts");
    struct node *nodes = plan->nodes;
    build(nodes, plan->node_count, ruleset);

    must(fchdir(nodes[0].filesystem), "enter the new root", NULL);
    for (const struct node *node = nodes; node < nodes + plan->node_count; node++) {
        if (node->kind != NODE_FILESYSTEM) continue;
        if (node->attributes & K_MOUNT_ATTR_RDONLY) {
            set_attributes(node->filesystem, 0, K_MOUNT_ATTR_RDONLY, node->target);
        }
        close(node->filesystem);
    }

    stage("root");
    must(syscall(SYS_pivot_root, ".", "."), "pivot to the new root", NULL);
    must(umount2(".", MNT_DETACH), "detach the host's root", NULL);
}

void rootfs_require_intact(const struct plan *plan) {
    stage("mounts");
    for (uint32_t i = 1; i < plan->node_count; i++) {
        const struct node *node = &plan->nodes[i];
        if (node->holder != NO_HOLDER && node->kind != NODE_BIND) continue;
        int found = open_checked(node->target, (struct identity){0});
        if (inspect_mount(found, K_AT_STATX_FORCE_SYNC, node->target).mount != node->mount) {
            errno = ESTALE;
            fail("find the mount that was made at", node->target);
        }
        close(found);
    }
}
