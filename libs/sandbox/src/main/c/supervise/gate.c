#include "supervise/gate.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

void gate_open(int gate) {
    send(gate, "", 1, MSG_NOSIGNAL);
}

void gate_await(int gate) {
    char go;
    if (read(gate, &go, 1) != 1) _exit(EXIT_FAILURE);
}

bool gate_is_passed(int *gate) {
    char token;
    if (*gate < 0) return true;
    if (recv(*gate, &token, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN) return false;
    close(*gate);
    *gate = -1;
    return true;
}
