/*
 * swap-address connect|send ALLOWED FORBIDDEN   Calls one socket many times, while a second thread keeps changing the address to
 * the other's and back. Prints whether calls both succeeded and failed.
 */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { LEAST_CALLS = 200, MOST_CALLS = 20000 };

static struct sockaddr_un address = {.sun_family = AF_UNIX};

static void *swap(void *paths) {
    for (unsigned turn = 0;; turn++) {
        strncpy(address.sun_path, ((char **)paths)[turn % 2], sizeof address.sun_path - 1);
        __asm__ volatile("" ::: "memory");
    }
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t swapper;
    if (argc != 4 || pthread_create(&swapper, NULL, swap, argv + 2) != 0) return 2;
    int connects = strcmp(argv[1], "connect") == 0, passed = 0, failed = 0;
    for (int calls = 0; calls < LEAST_CALLS || (calls < MOST_CALLS && !(passed && failed)); calls++) {
        int line = socket(AF_UNIX, (connects ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK, 0);
        struct msghdr message = {.msg_name = &address, .msg_namelen = sizeof address};
        long result = connects ? connect(line, (struct sockaddr *)&address, sizeof address) : sendmsg(line, &message, 0);
        result < 0 ? failed++ : passed++;
        close(line);
    }
    puts(passed && failed ? "both" : "one");
    return 0;
}
