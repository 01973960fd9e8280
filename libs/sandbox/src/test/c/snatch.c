/*
 * snatch read|truncate|remove|swap FILE: tries one thing on FILE as fast as it can, for ever. A second thread prints whatever
 * the first has opened, without waiting for the call to return. With swap, it also keeps changing the path.
 */
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static char path[4096];
static const char *file;
static int swaps;

static void *print_early(void *unused) {
    for (char text[64];;) {
        if (swaps) *(volatile char *)path = path[0] == file[0] ? '?' : file[0];
        ssize_t count = pread(3, text, sizeof text, 0);
        if (count > 0 && write(1, text, (size_t)count) < 0) return unused;
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    file = argv[2];
    swaps = strcmp(argv[1], "swap") == 0;
    strncpy(path, file, sizeof path - 1);
    pthread_t thread;
    if (pthread_create(&thread, NULL, print_early, NULL) != 0 || write(1, "up\n", 3) < 0) return 1;
    for (;;) {
        if (strcmp(argv[1], "remove") == 0) unlink(path);
        else close(open(path, strcmp(argv[1], "truncate") == 0 ? O_WRONLY | O_TRUNC : O_RDONLY));
    }
}
