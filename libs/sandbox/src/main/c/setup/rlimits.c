#include "setup/rlimits.h"

#include <sys/resource.h>

static void lower_limit(int resource, rlim_t soft, rlim_t hard, const char *action) {
    struct rlimit limit;
    must(getrlimit(resource, &limit), action, NULL);
    if (hard < limit.rlim_max) limit.rlim_max = hard;
    limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
    must(setrlimit(resource, &limit), action, NULL);
}

void rlimits_apply(const struct limits *limits, bool as_root) {
    stage("limits");
    /* The spawner is counted too, and so is PID 1 where it has the account's uid. */
    rlim_t processes = limits->processes + 1 + !as_root;
    if (limits->processes) lower_limit(RLIMIT_NPROC, processes, processes, "limit processes");
    if (limits->file_bytes) lower_limit(RLIMIT_FSIZE, limits->file_bytes, limits->file_bytes, "limit file size");
    /* The extra second lets SIGXCPU, which names the cause, arrive before SIGKILL. */
    if (limits->cpu_seconds) lower_limit(RLIMIT_CPU, limits->cpu_seconds, limits->cpu_seconds + 1, "limit CPU time");
}
