#include "setup/standby.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>

#include "protocol/channel.h"

static const char MOUNTS[] = "/proc/self/mounts";

int standby_watch_mounts(void) {
    stage("standby");
    return must(open(MOUNTS, O_RDONLY | O_CLOEXEC), "watch", MOUNTS);
}

void standby_await_order(int watch) {
    stage("standby");
    /* In this order, since poll looks in order: a change that came before the order cannot be missed. */
    struct pollfd watched[] = {{.fd = CONTROL_FD, .events = POLLIN}, {.fd = watch, .events = POLLPRI}};
    must(poll(watched, 2, -1), "wait for an order", NULL);
    if (watched[1].revents) {
        errno = ESTALE;
        fail("go on with a copy of", MOUNTS);
    }
}
