/* Prints how each call ends. The closed ones get arguments that would otherwise be harmless or fail differently. */
#define _GNU_SOURCE
#include <errno.h>
#include <netinet/in.h>
#include <pty.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static void print(const char *name, long result) {
    printf("%s %s\n", name, result >= 0 ? "ok" : errno == EPERM ? "EPERM" : errno == ENOSYS ? "ENOSYS" : "other");
}

static int connect_to_itself(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *any = (struct sockaddr *)&address;
    socklen_t length = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(server, any, length) < 0 || listen(server, 1) < 0 || getsockname(server, any, &length) < 0) return -1;
    return connect(socket(AF_INET, SOCK_STREAM, 0), any, length);
}

int main(void) {
    int master, slave;
    print("unshare", unshare(CLONE_NEWUSER));
    print("setns", setns(-1, 0));
    print("mount", syscall(SYS_mount, NULL, NULL, NULL, 0, NULL));
    print("keyctl", syscall(SYS_keyctl, -1, 0, 0, 0, 0));
    print("bpf", syscall(SYS_bpf, -1, NULL, 0));
    print("name_to_handle_at", syscall(SYS_name_to_handle_at, -1, NULL, NULL, NULL, 0));
    print("TIOCSTI", ioctl(-1, TIOCSTI, NULL));
    print("clone3", syscall(SYS_clone3, NULL, 0));
    print("io_uring_setup", syscall(SYS_io_uring_setup, 0, NULL));
    print("openpty", openpty(&master, &slave, NULL, NULL, NULL));
    print("loopback", connect_to_itself());
    return 0;
}
