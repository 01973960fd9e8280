#include "pid_1.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "setup/cgroup.h"
#include "setup/memory.h"
#include "setup/network.h"
#include "setup/privileges.h"
#include "setup/rootfs.h"
#include "setup/seccomp.h"
#include "sockets/deputy.h"
#include "supervise/egress.h"
#include "supervise/supervisor.h"
#include "supervise/usage.h"
#include "trace/barrier.h"
#include "trace/guard.h"
#include "trace/service_folder.h"
#include "trace/tracer.h"
#include "trace/view.h"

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

/* Guards need the tracer even where nothing is reported, and so does held_call.h where it can have no listener. */
static enum trace choose_stops(const struct plan *plan) {
    bool needed = plan->guard_count > 0 || !seccomp_can_listen();
    return plan->trace == TRACE_OFF && needed ? TRACE_OPENS : plan->trace;
}

static struct command prepare_command(const struct plan *plan, const struct invocation *invocation,
                                      const struct ruleset *ruleset, struct host_folders host, bool as_root) {
    struct command command = command_fork(plan, invocation, ruleset, host, as_root);
    view_open(plan);
    barrier_open(&plan->account, as_root);
    guard_open(plan);
    usage_open(plan);
    deputy_open(plan);
    service_folder_open(plan);
    if (plan->stops != TRACE_OFF) {
        stage("tracing");
        tracer_attach(plan, &command);
    }
    stage("seccomp");
    seccomp_enforce_on_supervisor();
    return command;
}

static void give_up_privileges(const struct account *account, bool as_root, bool has_egress) {
    stage("supervision");
    for (int inherited = 0; inherited < 3; inherited++) close(inherited);
    /* The scheduler shares the processors by session. PID 1 gets a share of its own. */
    must(setsid(), "leave the helper's session", NULL);
    if (as_root && !landlock_governs_sockets()) privileges_save_account(account);
    privileges_keep_for_supervision(account, as_root, has_egress);
}

void pid_1_run(struct owner owner, int counter) {
    namespaces_map_owner(owner);
    memory_yield_first();
    memory_forbid_dumps();
    struct frame frame = next_order();
    struct plan plan = plan_parse(&frame);
    frame = next_order();
    struct invocation invocation = invocation_parse(&frame, &plan);
    plan.limits.counter = plan.limits.processes ? counter : -1;
    plan.stops = choose_stops(&plan);
    require_reachable(&plan.account, owner);

    int resolver = plan.host_network ? -1 : network_create();
    namespaces_add_mounts();
    stage("landlock");
    struct ruleset ruleset = landlock_create();
    egress_open(&plan.egress, resolver);
    struct host_folders host = {.cgroup = cgroup_open(plan.limits.cgroup)};
    deputy_share_cgroup(host.cgroup);
    stage("mounts");
    host.cwd = plan.host_cwd[0] ? open_checked(plan.host_cwd, plan.cwd_identity) : -1;
    rootfs_enter(&plan, &ruleset);
    struct command command = prepare_command(&plan, &invocation, &ruleset, host, owner.is_root);
    if (host.cwd >= 0) close(host.cwd);
    if (host.cgroup >= 0) close(host.cgroup);
    if (counter >= 0) close(counter);
    close(ruleset.fd);

    rootfs_require_intact(&plan);
    give_up_privileges(&plan.account, owner.is_root, plan.egress.folder[0]);
    supervise(&plan, &invocation, command);
}
