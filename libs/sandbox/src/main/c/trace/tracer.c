#include "trace/tracer.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/batch.h"
#include "session/session.h"
#include "supervise/gate.h"
#include "supervise/usage.h"
#include "trace/file_calls.h"
#include "trace/guard.h"
#include "trace/held_call.h"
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

/* Until a command's process has passed its gate, its calls are the helper's own. */
static bool has_begun(struct joined *command) {
    return gate_is_passed(command ? &command->gate : &gate);
}

static void add(const struct joined *command, pid_t thread, struct evidence *evidence) {
    tracee_program(thread, evidence->program, sizeof evidence->program);
    batch_add(command ? command->streams.command : FIRST_COMMAND, evidence);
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
    if (!reports || made->result >= 0 || made->result < -MAX_ERRNO) return;
    struct joined *command = session_command_of(made->thread);
    if (!has_begun(command)) return;
    evidence.operation = call->operation;
    evidence.error = (int)-made->result;
    evidence.has_other = false;
    if (describe(call, made, &evidence)) add(command, made->thread, &evidence);
}

static void report_refusal(pid_t thread, const struct refusal *refusal) {
    static struct evidence evidence = {.operation = OP_CALL, .error = EPERM, .target.kind = TARGET_SYSTEM_CALL};
    if (!reports) return;
    evidence.target.refusal = refusal;
    add(session_command_of(thread), thread, &evidence);
}

static void note_limit(pid_t thread, enum reached limit) {
    struct joined *command = session_command_of(thread);
    (command ? &command->usage : usage_of_step())->reached |= limit;
}

void tracer_answer(struct made_call made, int64_t result) {
    const struct call *call = call_numbered(made.number);
    made.result = result;
    tracee_answer(made.thread, result);
    if (call) report(call, &made);
    ptrace(PTRACE_CONT, made.thread, 0, 0);
}

static bool enter(pid_t thread) {
    tracee_entered(thread);
    struct held_call held = {.listener = -1};
    if (!tracee_call(thread, &held.made)) return true;
    const struct refusal *refusal = refusal_of(held.made.number, held.made.arguments);
    if (refusal) {
        report_refusal(thread, refusal);
        tracer_answer(held.made, -EPERM);
        return true;
    }
    /* By its number, because a filter of the step's own can stop any call, with any data. */
    const struct call *call = call_numbered(held.made.number);
    int objection = call ? guard_objection(call, &held.made) : 0;
    if (call && !call_only_looks(call) && !guard_holds()) return false;
    if (call && call->operation == OP_REMOVE) usage_look_at_scratch();
    objection ? tracer_answer(held.made, -objection) : held_call_serve(&held);
    return true;
}

static bool leave(pid_t thread) {
    struct made_call made;
    if (!tracee_call(thread, &made)) return true;
    /* Only an exec returns to such a program, and the filter kills it at its first call. */
    static const struct refusal FOREIGN_PROGRAM = {.name = "execve", .reason = REFUSED_32_BIT};
    if (made.number == CALL_OF_32_BITS) report_refusal(thread, &FOREIGN_PROGRAM);
    const struct call *call = call_numbered(made.number);
    if (call && !call_only_looks(call) && !guard_holds()) return false;
    if (call) report(call, &made);
    if (made.result == -ENOSPC) usage_look_at_scratch();
    if (made.result == -EAGAIN && call_forks(made.number)) note_limit(thread, REACHED_PROCESSES);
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
        if (signal == SIGXFSZ) note_limit(thread, REACHED_FILE_BYTES);
        if (signal == SIGXCPU) note_limit(thread, REACHED_CPU_SECONDS);
        /* A traced thread is woken even by a signal that it ignores, such as SIGCHLD. */
        if (!stops_the_process(signal) && signal != SIGCONT) tracee_resume_interrupted_call(thread);
        ptrace(PTRACE_CONT, thread, 0, (long)signal);
    }
    return true;
}
