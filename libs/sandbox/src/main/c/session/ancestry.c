#include "session/ancestry.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "trace/tracee.h"

pid_t ancestry_eldest(pid_t thread) {
    enum { MOST_STEPS = 1 << 16 };
    pid_t reached = thread;
    for (int step = 0; step < MOST_STEPS; step++) {
        pid_t parent = tracee_parent(reached);
        if (parent == 1) return reached;
        if (parent == 0 && reached == thread) return 0;
        /* An ancestor has just gone, and its children have a new parent. */
        reached = parent == 0 ? thread : parent;
    }
    return 0;
}

/* The next entry that is a number, or -1 once the folder has been read and closed. */
static int next_number(DIR *folder) {
    if (!folder) return -1;
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9') return atoi(entry->d_name);
    }
    closedir(folder);
    return -1;
}

void ancestry_signal_below(pid_t eldest, int signal) {
    DIR *processes = opendir("/proc");
    for (pid_t process; (process = next_number(processes)) >= 0;) {
        if (process != eldest && ancestry_eldest(process) == eldest) kill(process, signal);
    }
}

static bool is_on_port(pid_t process, int descriptor, in_port_t port) {
    char path[64], kind[sizeof "socket:"] = "";
    snprintf(path, sizeof path, "/proc/%d/fd/%d", process, descriptor);
    if (readlink(path, kind, sizeof kind - 1) < 0 || strcmp(kind, "socket:") != 0) return false;
    int copy = tracee_descriptor(process, descriptor), type;
    /* Both families have the port in the same place. */
    struct sockaddr_in6 own;
    bool found = getsockopt(copy, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0 && type == SOCK_DGRAM &&
                 getsockname(copy, (struct sockaddr *)&own, &(socklen_t){sizeof own}) == 0 &&
                 (own.sin6_family == AF_INET || own.sin6_family == AF_INET6) && own.sin6_port == port;
    if (copy >= 0) close(copy);
    return found;
}

pid_t ancestry_holder_of_port(in_port_t port) {
    pid_t holder = 0;
    DIR *processes = opendir("/proc");
    for (pid_t process; (process = next_number(processes)) >= 0;) {
        if (holder || process == 1) continue;
        char path[32];
        snprintf(path, sizeof path, "/proc/%d/fd", process);
        DIR *descriptors = opendir(path);
        for (int descriptor; (descriptor = next_number(descriptors)) >= 0;) {
            if (!holder && is_on_port(process, descriptor, port)) holder = process;
        }
    }
    return holder;
}
