/* Usage: make-call NAME PATH [OTHER]   Makes that one system call, and exits with 0 or its errno. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#define CALL(label, expression) if (strcmp(name, label) == 0) return (expression)


static long on_local_socket(int (*call)(int, __CONST_SOCKADDR_ARG, socklen_t), const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    if (path[0] == '@') address.sun_path[0] = '\0';
    return call(socket(AF_UNIX, SOCK_STREAM, 0), &address, offsetof(struct sockaddr_un, sun_path) + strlen(path));
}

static long send_to_local_socket(const char *path, int in_message) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    struct mmsghdr message = {.msg_hdr = {.msg_name = &address, .msg_namelen = sizeof address}};
    int handle = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (in_message == 0) return sendto(handle, "", 0, 0, &address, sizeof address);
    return in_message == 1 ? sendmsg(handle, &message.msg_hdr, 0) : sendmmsg(handle, &message, 1, 0);
}

/* Without blocking, the outcome is the error that the socket still holds afterwards. */
static long connect_to_loopback(const char *port, int flags) {
    struct sockaddr_in address = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}, {0}};
    struct pollfd handle = {.fd = socket(AF_INET, SOCK_STREAM | flags, 0), .events = POLLOUT};
    long result = connect(handle.fd, &address, sizeof address);
    if (result == 0 || errno != EINPROGRESS) return result;
    poll(&handle, 1, -1);
    getsockopt(handle.fd, SOL_SOCKET, SO_ERROR, &errno, &(socklen_t){sizeof errno});
    return errno ? -1 : 0;
}

static long open_many(const char *format, long times) {
    char path[4096];
    for (long i = 0; i < times; i++) {
        snprintf(path, sizeof path, format, i);
        open(path, O_RDONLY);
    }
    return -1;
}

static void *open_and_exit(void *path) {
    exit(open(path, O_RDONLY) < 0 ? errno : 0);
}

static long make(const char *name, char *path, char *other) {
    char buffer[4096], *words[] = {path, NULL};
    struct timespec times[2] = {{1, 0}, {1, 0}};
    pthread_t thread;
    CALL("open", open(path, O_RDONLY));
    CALL("open-write", open(path, O_WRONLY));
    CALL("open-create", open(path, O_WRONLY | O_CREAT, 0600));
    CALL("open-in-thread", pthread_create(&thread, NULL, open_and_exit, path) + pause());
    CALL("open-undumpable", prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) + open(path, O_RDONLY));
    CALL("open-many", open_many(path, atol(other)));
    CALL("openat", openat(open(other, O_PATH), path, O_RDONLY));
    CALL("creat", creat(path, 0600));
    CALL("truncate", truncate(path, 0));
    CALL("mknod", mkfifo(path, 0600));
    CALL("execve", execv(path, words));
    CALL("execveat", syscall(SYS_execveat, open(path, O_PATH), "", words, NULL, AT_EMPTY_PATH));
    CALL("stat", stat(path, &(struct stat){0}));
    CALL("lstat", lstat(path, &(struct stat){0}));
    CALL("statx", statx(AT_FDCWD, path, 0, STATX_MODE, &(struct statx){0}));
    CALL("statfs", statfs(path, &(struct statfs){0}));
    CALL("access", access(path, W_OK));
    CALL("faccessat2", faccessat(AT_FDCWD, path, R_OK, AT_EACCESS));
    CALL("readlink", readlink(path, buffer, sizeof buffer));
    CALL("chdir", chdir(path));
    CALL("fchdir", fchdir(open(path, O_PATH)));
    CALL("mkdir", mkdir(path, 0700));
    CALL("mkdirat", mkdirat(AT_FDCWD, path, 0700));
    CALL("rmdir", rmdir(path));
    CALL("unlink", unlink(path));
    CALL("unlinkat", unlinkat(AT_FDCWD, path, 0));
    CALL("rename", rename(path, other));
    CALL("renameat2", renameat2(AT_FDCWD, path, AT_FDCWD, other, RENAME_NOREPLACE));
    CALL("link", link(path, other));
    CALL("linkat", linkat(AT_FDCWD, path, AT_FDCWD, other, 0));
    CALL("symlink", symlink("text", path));
    CALL("symlinkat", symlinkat("text", AT_FDCWD, path));
    CALL("chmod", chmod(path, 0600));
    CALL("fchmod", fchmod(open(path, O_RDONLY), 0600));
    CALL("chown", chown(path, getuid(), getgid()));
    CALL("fchown", fchown(open(path, O_RDONLY), getuid(), getgid()));
    CALL("touch", utimensat(AT_FDCWD, path, NULL, 0));
    CALL("utimensat", utimensat(AT_FDCWD, path, times, 0));
    CALL("futimens", futimens(open(path, O_RDONLY), times));
    CALL("getxattr", getxattr(path, "user.a", buffer, sizeof buffer));
    CALL("listxattr", listxattr(path, buffer, sizeof buffer));
    CALL("setxattr", setxattr(path, "user.a", "", 0, 0));
    CALL("fsetxattr", fsetxattr(open(path, O_RDONLY), "user.a", "", 0, 0));
    CALL("removexattr", removexattr(path, "user.a"));
    CALL("watch", inotify_add_watch(inotify_init(), path, IN_MODIFY));
    CALL("connect", on_local_socket(connect, path));
    CALL("bind", on_local_socket(bind, path));
    CALL("sendto", send_to_local_socket(path, 0));
    CALL("sendmsg", send_to_local_socket(path, 1));
    CALL("sendmmsg", send_to_local_socket(path, 2));
    CALL("connect-port", connect_to_loopback(path, 0));
    CALL("connect-port-async", connect_to_loopback(path, SOCK_NONBLOCK));
    fprintf(stderr, "make-call: unknown name: %s\n", name);
    exit(255);
}

int main(int argc, char **argv) {
    return argc < 3 ? 255 : make(argv[1], argv[2], argv[3]) < 0 ? errno : 0;
}
