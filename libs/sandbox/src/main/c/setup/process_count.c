#include "setup/process_count.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/securebits.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/channel.h"

/*
 * The namespace's owner is this plus the helper's pid and a number: a uid that nobody has. The account must not own it, since its
 * processes on the host could enter and become any uid. Nor should root, whose inotify quota the step would use up.
 */
static const uid_t FIRST_OWNER = 0xFF000000;

static int do_nothing(void *unused) {
    (void)unused;
    return EXIT_SUCCESS;
}

/* Returns a child that has exited. Until it is reaped, /proc leads to its namespace. */
static pid_t fork_into_namespace(uid_t owner) {
    int securebits = prctl(PR_GET_SECUREBITS, 0, 0, 0, 0);
    /* With its capabilities, the owner is exempt from rules against unprivileged namespaces. */
    if (securebits < 0 || prctl(PR_SET_SECUREBITS, securebits | SECBIT_NO_SETUID_FIXUP, 0, 0, 0) < 0) return -1;
    /* A container may lack that uid. Its root then owns the namespace. */
    bool lent = seteuid(owner) == 0;
    /* It only exits, so it needs no memory of its own. It sends no SIGCHLD, so that nothing reaps it early. */
    static char stack[16 * 1024] __attribute__((aligned(16)));
    pid_t child = clone(do_nothing, stack + sizeof stack, CLONE_NEWUSER | CLONE_VM | CLONE_VFORK, NULL);
    if (lent) must(seteuid(0), "become root again", NULL);
    must(prctl(PR_SET_SECUREBITS, securebits, 0, 0, 0), "restore the secure bits", NULL);
    return child;
}

static int open_in_proc(pid_t process, const char *name, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    return open(path, flags | O_CLOEXEC);
}

/* Maps every id that the helper's own namespace has. The kernel takes a map in one write, of less than a page. */
static bool map_to_themselves(pid_t child, const char *map) {
    char text[4096];
    size_t length = 0;
    FILE *own = fdopen(open_in_proc(getpid(), map, O_RDONLY), "r");
    if (!own) return false;
    for (unsigned first, count; length < sizeof text && fscanf(own, "%u %*u %u", &first, &count) == 2;) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%u %u %u\n", first, first, count);
    }
    fclose(own);
    int file = open_in_proc(child, map, O_WRONLY);
    if (file < 0) return false;
    bool written = length < sizeof text && write(file, text, length) == (ssize_t)length;
    close(file);
    return written;
}

/* In the /proc of another PID namespace, the child's number would be a stranger's. */
static bool proc_is_ours(void) {
    char number[16] = "";
    return readlinkat(AT_FDCWD, "/proc/self", number, sizeof number - 1) > 0 && atoi(number) == getpid();
}

int process_count_create(unsigned number) {
    stage("limits");
    pid_t child = proc_is_ours() ? fork_into_namespace(FIRST_OWNER + (uid_t)getpid() + number) : -1;
    if (child < 0) return -1;
    bool mapped = map_to_themselves(child, "uid_map") && map_to_themselves(child, "gid_map");
    int counter = mapped ? open_in_proc(child, "ns/user", O_RDONLY) : -1;
    must(waitpid(child, NULL, __WALL), "reap the namespace's first process", NULL);
    return counter;
}

/* A stranger that has come by the holder's pid only makes a counter rest for longer. */
static bool is_free(const struct lease *lease) {
    return lease->holder == 0 || (kill(lease->holder, 0) < 0 && errno == ESRCH);
}

struct lease *process_count_lease(void) {
    static struct lease *leases;
    static unsigned count;
    for (unsigned i = 0; i < count; i++) {
        if (is_free(&leases[i])) return &leases[i];
    }
    struct lease *more = realloc(leases, (count + 1) * sizeof *leases);
    if (!more) return NULL;
    leases = more;
    leases[count] = (struct lease){.counter = process_count_create(count)};
    return leases[count].counter < 0 ? NULL : &leases[count++];
}
