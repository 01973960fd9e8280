/* squash-root FOLDER: mounts the folder over itself with its owners unknown, so that root has no power there, as on NFS. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NR_OPEN_TREE = 428, NR_MOVE_MOUNT = 429, NR_MOUNT_SETATTR = 442, CLONE_TREE = 1, FROM_DESCRIPTOR = 4 };
enum { IDMAP = 0x100000 };

static int open_in_proc(long process, const char *name, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", process, name);
    return open(path, flags);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    long child = syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0);
    if (child == 0) return pause();
    if (child < 0) return 1;
    dprintf(open_in_proc(child, "uid_map", O_WRONLY), "1 1 1\n");
    dprintf(open_in_proc(child, "gid_map", O_WRONLY), "1 1 1\n");
    uint64_t change[4] = {IDMAP, 0, 0, (uint64_t)open_in_proc(child, "ns/user", O_RDONLY)};
    kill((pid_t)child, SIGKILL);
    long tree = syscall(NR_OPEN_TREE, AT_FDCWD, argv[1], CLONE_TREE);
    return syscall(NR_MOUNT_SETATTR, tree, "", AT_EMPTY_PATH, change, sizeof change) < 0 ||
           syscall(NR_MOVE_MOUNT, tree, "", AT_FDCWD, argv[1], FROM_DESCRIPTOR) < 0;
}
