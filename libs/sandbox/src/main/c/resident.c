#include "resident.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "pid_1.h"
#include "protocol/channel.h"
#include "setup/process_count.h"

static int listen_in(const char *folder) {
    /* A relative name, since a socket's path is limited to 108 bytes. */
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "socket"};
    must(chdir(folder), "enter the socket's folder", NULL);
    if (unlink(address.sun_path) < 0 && errno != ENOENT) fail("remove the old socket", NULL);
    umask(077);
    int listener = must(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "create a socket", NULL);
    must(bind(listener, (struct sockaddr *)&address, sizeof address), "bind the socket", NULL);
    must(listen(listener, SOMAXCONN), "listen", NULL);
    must(chdir("/"), "leave the socket's folder", NULL);
    return listener;
}

/* A plan can name any account, so not even another process of the launcher's own uid may send one. */
static bool is_from(int connection, pid_t launcher) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid > 0 && peer.pid == launcher;
}

static _Noreturn void become_pid_1(int connection, struct owner owner, const struct lease *lease) {
    /* Opening the channel closes every descriptor above 2. */
    if (lease) must(dup2(lease->counter, STDIN_FILENO), "keep the counter", NULL);
    channel_open(connection);
    int counter = lease ? must(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "keep the counter", NULL) : -1;
    /* If the resident helper dies, the launcher reads its stderr to the end. */
    must(dup2(REPORT_FD, STDERR_FILENO), "let go of the helper's stderr", NULL);
    signal(SIGCHLD, SIG_DFL);
    pid_1_run(owner, counter);
}

/* If even this fork fails, the connection closes unanswered, and the launcher refuses the step all the same. */
static void refuse(int connection, int error) {
    if (fork() != 0) return;
    channel_open(connection);
    errno = error;
    fail("create namespaces", NULL);
}

static void serve(int connection, struct owner owner) {
    struct lease *lease = owner.is_root ? process_count_lease() : NULL;
    pid_t pid_1 = namespaces_fork(owner);
    if (pid_1 == 0) become_pid_1(connection, owner, lease);
    if (pid_1 < 0) refuse(connection, errno);
    if (pid_1 > 0 && lease) lease->holder = pid_1;
}

void resident_serve(const char *folder, struct owner owner) {
    pid_t launcher = getppid();
    stage("start");
    int listener = listen_in(folder);
    /* The kernel reaps the children, which report for themselves. */
    signal(SIGCHLD, SIG_IGN);
    must(write(STDOUT_FILENO, "", 1), "say that it listens", NULL);

    for (;;) {
        struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = listener, .events = POLLIN}};
        if (poll(watched, 2, -1) < 0 && errno == EINTR) continue;
        if (watched[0].revents) break;
        int connection = must(accept(listener, NULL, NULL), "accept a connection", NULL);
        if (is_from(connection, launcher)) serve(connection, owner);
        close(connection);
    }
    close(listener);
}
