#include "trace/resolve.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/barrier.h"
#include "trace/tracee.h"
#include "trace/view.h"

/* The kernel's own limit on links, and ours on how long a maze of folders can keep PID 1 busy. */
enum { MAX_LINKS = 40, MAX_LOOKS = 2500 };

struct walk {
    const struct lookup *lookup;
    struct place *place;
    int links, looks;
    bool lexical; /* The walk has left what exists, so that only names are left to go by. */
    bool recount; /* Since then, `missing` has lost track. */
};

static void walk_along(struct walk *walk, const char *path, bool follow_last);

static bool look(struct walk *walk) {
    return ++walk->looks <= MAX_LOOKS && view_look(walk->place->path, false, &walk->place->inode);
}

static void lose_track(struct walk *walk) {
    walk->lexical = walk->recount = true;
}

static void go_to_root(struct walk *walk) {
    walk->place->path[1] = '\0';
    if (!look(walk)) lose_track(walk);
}

static void drop_last_name(struct walk *walk) {
    char *path = walk->place->path;
    size_t length = (size_t)(strrchr(path, '/') - path);
    path[length > 0 ? length : 1] = '\0';
}

static bool add_name(struct place *place, const char *name, size_t length) {
    size_t used = place->path[1] ? strlen(place->path) : 0;
    if (used + 1 + length >= sizeof place->path) return false;
    place->path[used] = '/';
    *(char *)mempcpy(place->path + used + 1, name, length) = '\0';
    return true;
}

static bool read_link(const char *link, char text[PATH_MAX]) {
    ssize_t length = readlink(link, text, PATH_MAX - 1);
    if (length > 0) text[length] = '\0';
    return length > 0;
}

/* In a user namespace a folder above may be closed even to PID 1, which then takes /proc's word. */
static bool may_be_at(const char *path, const struct inode *inode) {
    struct inode found;
    if (!view_look(path, false, &found)) return errno == EACCES;
    return found.mount == inode->mount && found.number == inode->number;
}

/* When the host removes a mount point the mount is cut loose, and /proc then names its files from its own top. */
static const char *lost_mount_point(const struct inode *inode) {
    const struct node *node = view_node(inode);
    struct inode top;
    return !node || (view_look(node->target, false, &top) && top.mount == inode->mount) ? "" : node->target;
}

/* Goes where one of /proc's links to an open file leads. False if that has no path, as a pipe has none. */
static bool jump(struct walk *walk, const char *link) {
    struct place *place = walk->place;
    char text[PATH_MAX];
    struct inode inode;
    if (!read_link(link, text) || text[0] != '/' || !view_look(link, true, &inode)) return false;
    place->inode = inode;
    if (may_be_at(text, &inode) || (strip_deleted_mark(text) && may_be_at(text, &inode))) {
        strcpy(place->path, text);
    } else {
        const char *top = lost_mount_point(&inode);
        snprintf(place->path, sizeof place->path, "%.*s%s", PATH_MAX, top, top[0] && !text[1] ? "" : text);
        lose_track(walk);
    }
    return true;
}

/* PID 1 would read these two as itself. */
static bool read_link_as_thread(const struct walk *walk, char text[PATH_MAX]) {
    const char *link = walk->place->path;
    pid_t thread = walk->lookup->thread;
    if (strcmp(link, "/proc/self") == 0) return snprintf(text, PATH_MAX, "%d", tracee_process(thread)) > 0;
    if (strcmp(link, "/proc/thread-self") != 0) return read_link(link, text);
    return snprintf(text, PATH_MAX, "%d/task/%d", tracee_process(thread), thread) > 0;
}

static void follow_link(struct walk *walk, const struct inode *folder) {
    struct place *place = walk->place;
    char text[PATH_MAX];
    if (++walk->links > MAX_LINKS) return;
    if (strncmp(place->path, "/proc/", 6) == 0 && isdigit((unsigned char)place->path[6])) {
        jump(walk, place->path);
    } else if (read_link_as_thread(walk, text)) {
        drop_last_name(walk);
        place->inode = *folder;
        if (text[0] == '/') go_to_root(walk);
        walk_along(walk, text, true);
    }
}

static void step_to(struct walk *walk, const char *name, size_t length, bool follow) {
    struct place *place = walk->place;
    struct inode folder = place->inode;
    bool in_folder = place->missing == 0 && S_ISDIR(folder.mode);
    if (in_folder && !walk->lexical) barrier_check_passage(place);
    if (length == 1 && name[0] == '.') return;
    if (length == 2 && name[0] == '.' && name[1] == '.') {
        drop_last_name(walk);
        if (walk->lexical || !look(walk)) lose_track(walk);
    } else if (!add_name(place, name, length)) {
        walk->lexical = true;
    } else if (!in_folder || walk->recount || !look(walk)) {
        place->missing++;
        walk->lexical = true;
    } else if (follow && !walk->lexical && S_ISLNK(place->inode.mode)) {
        follow_link(walk, &folder);
    }
}

static void walk_along(struct walk *walk, const char *path, bool follow_last) {
    for (const char *name = path + strspn(path, "/"), *end; *name; name = end + strspn(end, "/")) {
        end = strchrnul(name, '/');
        bool last = end[strspn(end, "/")] == '\0';
        step_to(walk, name, (size_t)(end - name), !last || follow_last);
    }
}

static void count_missing_names(const struct lookup *lookup, struct place *place) {
    char path[MAX_RESOLVED];
    strcpy(path, place->path);
    struct walk walk = {.lookup = lookup, .place = place, .lexical = true};
    place->missing = 0;
    go_to_root(&walk);
    walk_along(&walk, path, false);
}

static bool start_at_folder(struct walk *walk) {
    const struct lookup *lookup = walk->lookup;
    char link[64];
    if (lookup->folder == AT_FDCWD) {
        snprintf(link, sizeof link, "/proc/%d/cwd", lookup->thread);
    } else {
        snprintf(link, sizeof link, "/proc/%d/fd/%d", lookup->thread, lookup->folder);
    }
    if (jump(walk, link)) return true;
    /* A folder too deep for /proc to name is unknown. Under the link's path its denials would pass for noise. */
    struct inode inode;
    if (view_look(link, true, &inode) && S_ISDIR(inode.mode)) return false;
    /* What has no path of its own goes by the link's. */
    strcpy(walk->place->path, link);
    return look(walk);
}

bool resolve(const struct lookup *lookup, const char *path, struct place *place) {
    struct walk walk = {.lookup = lookup, .place = place};
    resolve_unknown(place);
    if (path[0] != '/' && !start_at_folder(&walk)) {
        resolve_unknown(place);
        return false;
    }
    bool ends_in_slash = path[0] && path[strlen(path) - 1] == '/';
    walk_along(&walk, path, lookup->follow || (ends_in_slash && !lookup->names_entry));
    if (walk.recount) count_missing_names(lookup, place);
    return true;
}

void resolve_unknown(struct place *place) {
    static struct inode root;
    if (root.mode == 0) view_look("/", false, &root);
    strcpy(place->path, "/");
    place->inode = root;
    place->missing = 0;
    place->barrier.kind = BARRIER_NONE;
}
