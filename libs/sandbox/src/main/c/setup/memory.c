#include "setup/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>

#include "protocol/channel.h"
#include "setup/proc_file.h"

/* Among processes with the highest adjustment the kernel kills the largest, and so the greedy step. With
 * CAP_SYS_RESOURCE, the kernel also makes this the lowest that the step can set. */
void memory_yield_first(void) {
    stage("limits");
    proc_file_write("/proc/self/oom_score_adj", "1000");
}

void memory_forbid_dumps(void) {
    stage("core dumps");
    /* A program in core_pattern is handed the dump under every limit but 1, which is also too small for a file. */
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) < 0) {
        /* A hard limit of 0 takes a capability to raise, and does stop a file. */
        bool harmless = errno == EPERM && proc_file_initial("/proc/sys/kernel/core_pattern") != '|';
        if (!harmless) fail("set the limit on core files to 1", NULL);
    }
    /* A socket in core_pattern heeds no limit. This leaves all memory out of what it gets. */
    proc_file_write("/proc/self/coredump_filter", "0");
}

bool memory_is_setting(const char *path) {
    const char *name = strrchr(path, '/') + 1;
    return strncmp(path, "/proc/", 6) == 0 &&
           (strcmp(name, "oom_score_adj") == 0 || strcmp(name, "oom_adj") == 0 || strcmp(name, "coredump_filter") == 0);
}
