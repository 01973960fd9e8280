/* Preloaded, it is a disk that takes as long as a test likes over the launcher's ledger. While the file $HOLD_SYNC
 * exists, a sync of the ledger's log makes $HOLD_SYNC.reached and waits. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static void hold(int descriptor) {
    const char *flag = getenv("HOLD_SYNC");
    char name[PATH_MAX], target[PATH_MAX] = "";
    snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
    if (!flag || readlink(name, target, sizeof target - 1) < 0 || !strstr(target, "/launcher/ledger.db-wal")) return;
    snprintf(name, sizeof name, "%s.reached", flag);
    while (access(flag, F_OK) == 0) {
        close(creat(name, 0644));
        usleep(10000);
    }
}

int fsync(int descriptor) {
    hold(descriptor);
    return (int)syscall(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) {
    hold(descriptor);
    return (int)syscall(SYS_fdatasync, descriptor);
}
