#include "resident.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static int or_die(long result, const char *action) {
    if (result >= 0) return (int)result;
    perror(action);
    _exit(EXIT_FAILURE);
}

static int listen_in(const char *folder) {
    /* A relative name, since a socket's path is limited to 108 bytes. */
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "socket"};
    or_die(chdir(folder), "cannot enter the socket's folder");
    if (unlink(address.sun_path) < 0 && errno != ENOENT) or_die(-1, "cannot remove the old socket");
    umask(077);
    int listener = or_die(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot create a socket");
    or_die(bind(listener, (struct sockaddr *)&address, sizeof address), "cannot bind the socket");
    or_die(listen(listener, SOMAXCONN), "cannot listen");
    or_die(chdir("/"), "cannot leave the socket's folder");
    return listener;
}

/* A plan can name any account, so not even another process of the launcher's own uid may send one. */
static bool is_from(int connection, pid_t launcher) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid > 0 && peer.pid == launcher;
}

void resident_serve(const char *folder) {
    pid_t launcher = getppid();
    or_die(setsid(), "cannot leave the launcher's session");
    int listener = listen_in(folder);
    /* The kernel reaps the children, which report for themselves. */
    signal(SIGCHLD, SIG_IGN);
    or_die(write(STDOUT_FILENO, "", 1), "cannot say that it listens");

    for (;;) {
        struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = listener, .events = POLLIN}};
        if (poll(watched, 2, -1) < 0 && errno == EINTR) continue;
        if (watched[0].revents) _exit(EXIT_SUCCESS);
        int connection = or_die(accept(listener, NULL, NULL), "cannot accept a connection");
        /* If the fork fails, the connection closes unanswered, and the launcher refuses that step. */
        if (is_from(connection, launcher) && fork() == 0) {
            or_die(dup2(connection, STDIN_FILENO), "cannot take over the connection");
            or_die(dup2(connection, STDOUT_FILENO), "cannot take over the connection");
            close(connection);
            close(listener);
            return;
        }
        close(connection);
    }
}
