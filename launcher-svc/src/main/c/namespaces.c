#include "namespaces.h"

#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static void write_file(const char *path, const char *text) {
    int file = must(open(path, O_WRONLY | O_CLOEXEC), "open", path);
    must(write(file, text, strlen(text)), "write", path);
    close(file);
}

static void map_to_itself(const char *map, unsigned id) {
    char line[32];
    snprintf(line, sizeof line, "%u %u 1\n", id, id);
    write_file(map, line);
}

static void raise_loopback(void) {
    int handle = must(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "open a socket to configure loopback", NULL);
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    must(ioctl(handle, SIOCSIFFLAGS, &request), "bring up loopback", NULL);
    close(handle);
}

pid_t namespaces_fork(bool host_network, bool as_root) {
    stage("namespaces");
    uid_t uid = geteuid();
    gid_t gid = getegid();
    unsigned long flags = CLONE_NEWPID | CLONE_NEWIPC;
    if (!host_network) flags |= CLONE_NEWNET;
    if (!as_root) flags |= CLONE_NEWUSER;
    pid_t child = must(syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0), "create namespaces", NULL);
    if (child != 0) return child;

    /* The parent is the helper's one thread. The launcher's threads retire, so its death is seen on the pipe. */
    must(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "follow the parent's death", NULL);
    if (!as_root) {
        map_to_itself("/proc/self/uid_map", uid);
        write_file("/proc/self/setgroups", "deny");
        map_to_itself("/proc/self/gid_map", gid);
    }
    if (!host_network) {
        stage("network");
        raise_loopback();
    }
    return 0;
}

void namespaces_complete(const struct account *account, bool as_root) {
    stage("account");
    if (!as_root && (account->uid != geteuid() || account->gid != getegid())) {
        errno = EPERM;
        fail("run as another account without root", NULL);
    }
    stage("namespaces");
    must(unshare(CLONE_NEWNS), "create the mount namespace", NULL);
}
