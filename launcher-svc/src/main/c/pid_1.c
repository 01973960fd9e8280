#include "pid_1.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "privileges.h"
#include "rootfs.h"
#include "seccomp.h"
#include "standby.h"
#include "supervisor.h"
#include "tracer.h"

static struct frame next_order(void) {
    stage("plan");
    struct frame frame;
    if (!channel_receive(&frame)) _exit(EXIT_FAILURE);
    return frame;
}

static void require_reachable(const struct account *account, struct owner owner) {
    stage("account");
    if (!owner.is_root && (account->uid != owner.uid || account->gid != owner.gid)) {
        errno = EPERM;
        fail("run as another account without root", NULL);
    }
}

static void give_up_privileges(bool traced) {
    stage("supervision");
    for (int inherited = 0; inherited < 3; inherited++) close(inherited);
    privileges_keep_for_supervision(traced);
    if (traced) {
        /* The tracer reads what the step has written, so it gets the rules of an untraced step. */
        stage("seccomp");
        seccomp_enforce(TRACE_OFF);
        stage("supervision");
    }
}

void pid_1_run(struct owner owner, int tally) {
    namespaces_map_owner(owner);
    struct frame frame = next_order();
    struct opening opening = opening_parse(&frame);
    if (!opening.host_network) namespaces_add_network();
    int host_mounts = opening.ahead ? standby_watch_mounts() : -1;
    namespaces_add_mounts();
    stage("landlock");
    struct ruleset ruleset = landlock_create();
    rootfs_begin(opening.nodes, opening.node_count, &ruleset);
    if (opening.ahead) standby_await_plan(host_mounts);

    frame = next_order();
    struct plan plan = plan_parse(&frame, &opening);
    plan.limits.tally = plan.limits.processes ? tally : -1;
    require_reachable(&plan.account, owner);
    stage("mounts");
    int host_cwd = plan.host_cwd[0] ? open_checked(plan.host_cwd, plan.cwd_identity) : -1;
    rootfs_enter(&plan, opening.node_count, &ruleset);

    struct command command = command_fork(&plan, &ruleset, host_cwd, owner.is_root);
    if (plan.trace != TRACE_OFF) {
        stage("tracing");
        tracer_attach(&plan, &command, owner.is_root);
    }
    if (host_cwd >= 0) close(host_cwd);
    if (tally >= 0) close(tally);
    close(ruleset.fd);
    give_up_privileges(plan.trace != TRACE_OFF);
    supervise(&plan, command);
}
