#include "session/spawner.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"
#include "session/keeper.h"

/* With all below it closed, the kernel gives received descriptors the very numbers that a keeper expects. */
enum { OWN_SOCKET = SPAWN_DESCRIPTORS };

struct request {
    struct msghdr message;
    struct iovec data;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(SPAWN_DESCRIPTORS * sizeof(int))];
};

static struct msghdr *message_of(struct request *request) {
    *request = (struct request){
        .message = {.msg_iov = &request->data, .msg_iovlen = 1, .msg_control = request->control,
                    .msg_controllen = sizeof request->control},
        .data = {&request->byte, 1},
    };
    return &request->message;
}

bool spawner_ask(int socket, const int descriptors[SPAWN_DESCRIPTORS]) {
    struct request request;
    struct cmsghdr *header = CMSG_FIRSTHDR(message_of(&request));
    *header = (struct cmsghdr){CMSG_LEN(SPAWN_DESCRIPTORS * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), descriptors, SPAWN_DESCRIPTORS * sizeof(int));
    return sendmsg(socket, &request.message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

/* The child is PID 1's, so no command has a child that it did not start, and the step's usage counts it. */
static pid_t fork_sibling(void) {
    return (pid_t)syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
}

static void close_from(unsigned first, unsigned last) {
    if (syscall(NR_CLOSE_RANGE, first, last, 0) < 0) _exit(EXIT_FAILURE);
}

/* PID 1 takes the closing of a gate for the command's exec, so the keeper waits until no copy of it is left here. If a fork
 * fails, PID 1 finds the command's line closed. */
static void start_keeper(const struct plan *plan, bool as_root) {
    int let_go[2];
    char nothing;
    if (pipe(let_go) < 0 || fork_sibling() != 0) return;
    close(let_go[1]);
    if (read(let_go[0], &nothing, 1) != 0) _exit(EXIT_FAILURE);
    close_from(OWN_SOCKET, ~0U);
    keeper_run(plan, as_root);
}

static _Noreturn void serve(const struct plan *plan, int socket, int done, bool as_root) {
    sigset_t all;
    sigfillset(&all);
    if (sigprocmask(SIG_SETMASK, &all, NULL) < 0 || setsid() < 0 || dup2(done, STDIN_FILENO) < 0 || dup2(socket, OWN_SOCKET) < 0) {
        _exit(EXIT_FAILURE);
    }
    /* The pipe is now the last to be closed. */
    close_from(OWN_SOCKET + 1, ~0U);
    close_from(STDOUT_FILENO, OWN_SOCKET - 1);
    for (struct request request;;) {
        close_from(0, OWN_SOCKET - 1);
        close_from(OWN_SOCKET + 1, ~0U);
        if (recvmsg(OWN_SOCKET, message_of(&request), 0) <= 0) _exit(EXIT_SUCCESS);
        if (!(request.message.msg_flags & MSG_CTRUNC)) start_keeper(plan, as_root);
    }
}

void spawner_fork(const struct plan *plan, int socket, bool as_root) {
    stage("process");
    int ends[2];
    must(pipe2(ends, O_CLOEXEC), "create a pipe", NULL);
    must(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0), "close the spawner's memory to the step", NULL);
    if (must(fork_sibling(), "fork the spawner", NULL) == 0) serve(plan, socket, ends[1], as_root);
    keeper_open_memory_to_tracer(as_root);
    close(ends[1]);
    char nothing;
    must(read(ends[0], &nothing, 1), "wait for the spawner", NULL);
}
