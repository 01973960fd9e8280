/* Usage: fail-syscall NAME[,NAME] ERRNO program args...   Runs the program with those system calls failing. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct named {
    const char *name;
    unsigned number;
};

#define CALL(name) {#name, SYS_##name}
#define ERROR(name) {#name, name}

static const struct named CALLS[] = {
    CALL(capset), CALL(chdir), CALL(clone), CALL(fchown), CALL(ioctl), CALL(mount), CALL(pivot_root), CALL(prctl),
    CALL(prlimit64), CALL(seccomp), CALL(setgroups), CALL(setresgid), CALL(setresuid), CALL(setsid), CALL(signalfd4),
    CALL(socketpair), CALL(umount2), CALL(ptrace), CALL(readlinkat), CALL(setns), CALL(unshare),
    {"open_tree", 428}, {"move_mount", 429}, {"fsopen", 430},
    {"fsconfig", 431}, {"fsmount", 432}, {"close_range", 436}, {"openat2", 437}, {"mount_setattr", 442},
    {"landlock_create_ruleset", 444}, {"landlock_add_rule", 445}, {"landlock_restrict_self", 446}, {NULL, 0},
};

static const struct named ERRORS[] = {
    ERROR(EACCES), ERROR(EINVAL), ERROR(EIO), ERROR(ENOMEM), ERROR(ENOSPC), ERROR(ENOSYS), ERROR(EOPNOTSUPP),
    ERROR(EPERM), {NULL, 0},
};

/* A name from the table, or a number. */
static unsigned look_up(const struct named *table, const char *name) {
    for (; table->name; table++) {
        if (strcmp(table->name, name) == 0) return table->number;
    }
    char *end;
    unsigned long number = strtoul(name, &end, 10);
    if (end != name && *end == '\0') return (unsigned)number;
    fprintf(stderr, "fail-syscall: unknown name: %s\n", name);
    exit(2);
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: fail-syscall NAME[,NAME] ERRNO program args...\n", stderr);
        return 2;
    }
    unsigned failure = SECCOMP_RET_ERRNO | look_up(ERRORS, argv[2]);
    struct sock_filter filter[BPF_MAXINSNS] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    unsigned short length = 1;
    for (char *name = strtok(argv[1], ","); name && length + 3 <= BPF_MAXINSNS; name = strtok(NULL, ",")) {
        filter[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, look_up(CALLS, name), 0, 1);
        filter[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, failure);
    }
    filter[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

    struct sock_fprog program = {length, filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0) {
        execvp(argv[3], argv + 3);
    }
    perror("fail-syscall");
    return 2;
}
