#include "setup/cgroup.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"
#include "protocol/channel.h"

int cgroup_open(const char *path) {
    stage("cgroup");
    return path[0] ? must(open(path, O_PATH | O_DIRECTORY | O_CLOEXEC), "open", path) : -1;
}

pid_t cgroup_fork(int cgroup) {
    if (cgroup < 0) return must(fork(), "fork the command", NULL);
    stage("cgroup");
    struct k_clone_args how = {.flags = K_CLONE_INTO_CGROUP, .exit_signal = SIGCHLD, .cgroup = (uint64_t)cgroup};
    return must(syscall(NR_CLONE3, &how, sizeof how), "fork the command into its cgroup", NULL);
}

int cgroup_open_entrance(int cgroup) {
    return cgroup < 0 ? -1 : must(openat(cgroup, "cgroup.procs", O_WRONLY | O_CLOEXEC), "open", "cgroup.procs");
}

bool cgroup_join(int entrance) {
    return entrance < 0 || write(entrance, "0", 1) == 1;
}

static bool is_populated(int events) {
    char text[128] = "";
    return pread(events, text, sizeof text - 1, 0) > 0 && strstr(text, "populated 1");
}

/* A cgroup's files go with it. */
static int remove_folder(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)position;
    if (kind == FTW_DP) rmdir(path);
    return 0;
}

void cgroup_remove_when_empty(const char *path) {
    enum { OPEN_FOLDERS = 4 };
    int folder = open(path, O_PATH | O_DIRECTORY);
    int events = openat(folder, "cgroup.events", O_RDONLY);
    if (events < 0) return;
    while (is_populated(events)) poll(&(struct pollfd){.fd = events, .events = POLLPRI}, 1, -1);
    nftw(path, remove_folder, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
