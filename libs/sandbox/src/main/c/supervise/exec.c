#include "supervise/exec.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel.h"
#include "protocol/channel.h"

enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

void exec_prepare(void) {
    must(syscall(NR_CLOSE_RANGE, 3, ~0U, K_CLOSE_RANGE_CLOEXEC), "close descriptors at exec", NULL);
    sigset_t none;
    sigemptyset(&none);
    must(sigprocmask(SIG_SETMASK, &none, NULL), "unblock signals", NULL);
    umask(007);
}

static const char *search_path(char **env) {
    for (; *env; env++) {
        if (strncmp(*env, "PATH=", 5) == 0) return *env + 5;
    }
    return "/usr/bin:/bin";
}

/* Returns why not. Unlike execvp's search, a folder that cannot be entered does not turn "not found" into "denied". */
static int exec_from_path(char **argv, char **env, int gate) {
    int error = ENOENT;
    char failed[PATH_MAX] = "";
    for (const char *folder = search_path(env), *end;; folder = end + 1) {
        end = strchrnul(folder, ':');
        char file[PATH_MAX];
        int length = snprintf(file, sizeof file, "%.*s%s/%s", (int)(end - folder), folder, end == folder ? "." : "",
                              argv[0]);
        struct stat status;
        if (length < (int)sizeof file && stat(file, &status) == 0 && !S_ISDIR(status.st_mode)) {
            execvpe(file, argv, env);
            if (error == ENOENT) {
                error = errno;
                strcpy(failed, file);
            }
        }
        if (*end == '\0') break;
    }
    close(gate);
    if (failed[0]) execvpe(failed, argv, env);
    return error;
}

void exec_command(char **argv, char **env, int gate) {
    int error;
    if (strchr(argv[0], '/')) {
        close(gate);
        execvpe(argv[0], argv, env);
        error = errno;
    } else {
        error = exec_from_path(argv, env, gate);
    }
    if (error == ENOENT || error == ENOTDIR) {
        dprintf(STDERR_FILENO, "slotgate: %s: command not found\n", argv[0]);
        _exit(EXIT_NOT_FOUND);
    }
    dprintf(STDERR_FILENO, "slotgate: %s: cannot execute: %s\n", argv[0], strerror(error));
    _exit(EXIT_NOT_EXECUTABLE);
}
