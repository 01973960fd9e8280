#include "setup/namespaces.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "protocol/channel.h"
#include "setup/proc_file.h"

static void map_to_itself(const char *map, unsigned id) {
    char line[32];
    snprintf(line, sizeof line, "%u %u 1\n", id, id);
    proc_file_write(map, line);
}

pid_t namespaces_fork(struct owner owner) {
    stage("namespaces");
    unsigned long flags = CLONE_NEWPID | CLONE_NEWIPC | (owner.is_root ? 0 : CLONE_NEWUSER);
    return (pid_t)syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0);
}

void namespaces_map_owner(struct owner owner) {
    if (owner.is_root) return;
    stage("namespaces");
    map_to_itself("/proc/self/uid_map", owner.uid);
    proc_file_write("/proc/self/setgroups", "deny");
    map_to_itself("/proc/self/gid_map", owner.gid);
}

void namespaces_add_mounts(void) {
    stage("namespaces");
    must(unshare(CLONE_NEWNS), "create the mount namespace", NULL);
}
