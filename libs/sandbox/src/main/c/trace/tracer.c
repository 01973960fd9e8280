#include "trace/tracer.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/batch.h"
#include "trace/file_calls.h"
#include "trace/guard.h"
#include "trace/set_id.h"
#include "trace/socket_calls.h"

enum { CALL_RETURNED = SIGTRAP | 0x80, MAX_ERRNO = 4095 };

static const struct access_probe *probe;
static bool reports;
static int gate = -1;

void tracer_attach(const struct plan *plan, const struct command *command) {
    probe = plan->probe.kind == PROBE_NONE ? NULL : &plan->probe;
    reports = plan->trace != TRACE_OFF;
    gate = command->gate;
    long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                   PTRACE_O_TRACEVFORK | PTRACE_O_EXITKILL;
    must(ptrace(PTRACE_SEIZE, command->pid, 0, options), "trace the command's process", NULL);
}

/* Until the command's process closes the gate, by exec or by hand, its calls are the helper's own. */
static bool step_has_begun(void) {
    if (gate < 0) return true;
    char token;
    if (recv(gate, &token, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN) return false;
    close(gate);
    gate = -1;
    return true;
}

static bool describe(const struct call *call, const struct made_call *made, struct evidence *evidence) {
    if (probe) {
        return file_call_may_be_denied(call, evidence->error) &&
               file_call_describe_probe(probe, made->thread, evidence);
    }
    return call_is_on_socket(call) ? socket_call_describe(call, made, evidence) : file_call_describe(call, made, evidence);
}

static void report(const struct call *call, const struct made_call *made) {
    static struct evidence evidence;
    if (!reports || made->result >= 0 || made->result < -MAX_ERRNO || !step_has_begun()) return;
    evidence.operation = call->operation;
    evidence.error = (int)-made->result;
    evidence.has_other = false;
    if (!describe(call, made, &evidence)) return;
    tracee_program(made->thread, evidence.program, sizeof evidence.program);
    batch_add(&evidence);
}

/* By its number, because a filter of the step's own can stop any call, with any data. */
static const struct call *read_call(pid_t thread, struct made_call *made) {
    return tracee_call(thread, made) ? call_numbered(made->number) : NULL;
}

static void answer(const struct call *call, struct made_call *made, int error) {
    made->result = -error;
    tracee_answer(made->thread, made->result);
    report(call, made);
    ptrace(PTRACE_CONT, made->thread, 0, 0);
}

static bool enter(pid_t thread) {
    tracee_entered(thread);
    struct made_call made;
    const struct call *call = read_call(thread, &made);
    int objection = call ? guard_objection(call, &made) : 0;
    if (call && !call_only_looks(call) && !guard_holds()) return false;
    if (objection) {
        answer(call, &made, objection);
    } else if (call && set_id_is_asked(call, &made)) {
        answer(call, &made, set_id_chmod(call, &made));
    } else {
        ptrace(PTRACE_SYSCALL, thread, 0, 0);
    }
    return true;
}

static bool leave(pid_t thread) {
    struct made_call made;
    const struct call *call = read_call(thread, &made);
    if (call && !call_only_looks(call) && !guard_holds()) return false;
    if (call) report(call, &made);
    ptrace(PTRACE_CONT, thread, 0, 0);
    return true;
}

static bool stops_the_process(int signal) {
    return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

/* A request fails only if the thread has been killed meanwhile, and then its end is reported next. */
bool tracer_resume(pid_t thread, int status) {
    int signal = WSTOPSIG(status), event = status >> 16;
    if (event == PTRACE_EVENT_SECCOMP) return enter(thread);
    if (signal == CALL_RETURNED) return leave(thread);
    if (event == PTRACE_EVENT_STOP && stops_the_process(signal)) {
        ptrace(PTRACE_LISTEN, thread, 0, 0);
    } else if (event != 0) {
        ptrace(PTRACE_CONT, thread, 0, 0);
    } else {
        /* A traced thread is woken even by a signal that it ignores, such as SIGCHLD. */
        if (!stops_the_process(signal) && signal != SIGCONT) tracee_resume_interrupted_call(thread);
        ptrace(PTRACE_CONT, thread, 0, (long)signal);
    }
    return true;
}
