/*
 * Usage: stopwatch COMMAND...   For each line "TIMES AT_ONCE" on stdin, runs the command so, and prints the nanoseconds.
 * It exits as soon as a run fails.
 */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

static long long nanos(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void start(char **command) {
    pid_t child;
    int error = posix_spawnp(&child, command[0], NULL, NULL, command, environ);
    if (error == 0) return;
    fprintf(stderr, "cannot start %s: %s\n", command[0], strerror(error));
    exit(EXIT_FAILURE);
}

static void await_one(void) {
    int status;
    if (wait(&status) < 0 || status != 0) exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    if (argc < 2) return EXIT_FAILURE;
    for (int times, at_once; scanf("%d %d", &times, &at_once) == 2;) {
        long long began = nanos();
        for (int started = 0, ended = 0; ended < times; ended++) {
            for (; started < times && started - ended < at_once; started++) start(argv + 1);
            await_one();
        }
        printf("%lld\n", nanos() - began);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
