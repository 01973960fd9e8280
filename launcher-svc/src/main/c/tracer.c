#include "tracer.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "barrier.h"
#include "batch.h"
#include "file_calls.h"
#include "socket_calls.h"
#include "view.h"

enum { CALL_RETURNED = SIGTRAP | 0x80, MAX_ERRNO = 4095 };

static const struct question *question;
static int gate = -1;

void tracer_attach(const struct plan *plan, const struct command *command, bool as_root) {
    view_open(plan);
    barrier_open(&plan->account, as_root);
    question = plan->question.kind == QUESTION_NONE ? NULL : &plan->question;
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

static bool describe(const struct call *call, const struct returned *returned, struct evidence *evidence) {
    if (question) {
        return file_call_may_be_denied(call, evidence->error) &&
               file_call_describe_question(question, returned->thread, evidence);
    }
    bool on_socket = call->operation == OP_CONNECT || call->operation == OP_BIND;
    return on_socket ? socket_call_describe(call, returned, evidence) : file_call_describe(call, returned, evidence);
}

static void examine(pid_t thread) {
    static struct evidence evidence;
    struct returned returned;
    if (!tracee_returned(thread, &returned) || returned.result >= 0 || returned.result < -MAX_ERRNO) return;
    /* By its number, because a filter of the step's own can stop any call, with any data. */
    const struct call *call = call_numbered(returned.number);
    if (!call || !step_has_begun()) return;
    evidence.operation = call->operation;
    evidence.error = (int)-returned.result;
    evidence.has_other = false;
    if (!describe(call, &returned, &evidence)) return;
    tracee_program(thread, evidence.program, sizeof evidence.program);
    batch_add(&evidence);
}

static bool stops_the_process(int signal) {
    return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

/* A request fails only if the thread has been killed meanwhile, and then its end is reported next. */
void tracer_resume(pid_t thread, int status) {
    int signal = WSTOPSIG(status), event = status >> 16;
    if (event == PTRACE_EVENT_SECCOMP) {
        tracee_entered(thread);
        ptrace(PTRACE_SYSCALL, thread, 0, 0);
    } else if (signal == CALL_RETURNED) {
        examine(thread);
        ptrace(PTRACE_CONT, thread, 0, 0);
    } else if (event == PTRACE_EVENT_STOP && stops_the_process(signal)) {
        ptrace(PTRACE_LISTEN, thread, 0, 0);
    } else if (event != 0) {
        ptrace(PTRACE_CONT, thread, 0, 0);
    } else {
        /* A traced thread is woken even by a signal that it ignores, such as SIGCHLD. */
        if (!stops_the_process(signal) && signal != SIGCONT) tracee_resume_interrupted_call(thread);
        ptrace(PTRACE_CONT, thread, 0, (long)signal);
    }
}
