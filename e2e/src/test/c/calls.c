/*
 * Makes raw system calls and swallows their errors, as a careless program would.
 *
 *   calls NAME PATH [NAME PATH]...
 *
 * prints each call's errno, or 0, on a line of its own. A rename or link goes from PATH.source to PATH.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fanotify.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only x86-64 has the calls that came before the *at family. */
#ifdef SYS_open
#define OLD(name, ...) syscall(SYS_##name, __VA_ARGS__)
#else
#define OLD(name, ...) (errno = ENOSYS, -1)
#endif
#define NEW(name, ...) syscall(SYS_##name, __VA_ARGS__)
#define CASE(label, call) \
    if (strcmp(name, label) == 0) return (call)

/* Newer than some C libraries' headers, and the same on every architecture. */
enum { FACCESSAT2 = 439, FCHMODAT2 = 452, SETXATTRAT = 463, GETXATTRAT, LISTXATTRAT, REMOVEXATTRAT };
enum { FILE_GETATTR = 468, FILE_SETATTR };
enum { THREADS = 4, CALLS_A_THREAD = 25, FLOOD = 1000000 };

static int folder = AT_FDCWD;
static char buffer[4096];

static long execute(const char *path, int at) {
    static volatile int error;
    char *none[] = {NULL}, *argv[] = {"program", NULL};
    error = 0;
    if (vfork() == 0) {
        at ? NEW(execveat, folder, path, argv, none, 0) : NEW(execve, path, argv, none);
        error = errno;
        _exit(1);
    }
    wait(NULL);
    errno = error;
    return error ? -1 : 0;
}

/* A path that starts with @ is an abstract name. */
static long unix_socket(long number, const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + strlen(address.sun_path);
    if (path[0] == '@') address.sun_path[0] = 0;
    struct mmsghdr message = {.msg_hdr = {.msg_name = &address, .msg_namelen = size}};
    int fd = socket(AF_UNIX, number == SYS_connect ? SOCK_STREAM : SOCK_DGRAM, 0);
    if (number == SYS_sendto) return syscall(number, fd, "", 0, 0, &address, size);
    if (number == SYS_sendmsg) return syscall(number, fd, &message.msg_hdr, 0);
    if (number == SYS_sendmmsg) return syscall(number, fd, &message, 1, 0);
    return syscall(number, fd, &address, size);
}

static long watch_with_fanotify(const char *path) {
    int group = fanotify_init(FAN_REPORT_FID, O_RDONLY);
    return group < 0 ? (errno = ENOSYS, -1) : NEW(fanotify_mark, group, FAN_MARK_ADD, FAN_MODIFY, folder, path);
}

static long connect_to_loopback(const char *port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(atoi(port)), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return NEW(connect, socket(AF_INET, SOCK_STREAM, 0), &address, sizeof address);
}

static void *read_often(void *path) {
    for (int i = 0; i < CALLS_A_THREAD; i++) NEW(openat, folder, path, O_RDONLY);
    return NULL;
}

static long read_in_threads(const char *path) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, read_often, (void *)path);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    return 0;
}

static long flood(const char *path) {
    for (int i = 0; i < FLOOD; i++) {
        snprintf(buffer, sizeof buffer, "%s/%d", path, i);
        if (NEW(mkdirat, folder, buffer, 0700) == 0) return 0;
    }
    return -1;
}

/* To write a folder is to make a file in it. */
static long write_to(const char *path) {
    long fd = NEW(openat, folder, path, O_WRONLY | O_CREAT, 0600);
    if (fd >= 0 || errno != EISDIR) return fd;
    snprintf(buffer, sizeof buffer, "%s/made-by-calls", path);
    return NEW(openat, folder, buffer, O_WRONLY | O_CREAT, 0600);
}

static long call(const char *name, const char *path) {
    char source[PATH_MAX];
    snprintf(source, sizeof source, "%s.source", path);
    const char *attribute = "user.test";
    uint64_t value[2] = {(uintptr_t)buffer, 1}, times[4] = {1, 0, 1, 0}, flags[3] = {0};

    CASE("open", OLD(open, path, O_RDONLY));
    CASE("openat", NEW(openat, folder, path, O_RDONLY));
    CASE("open_folder", NEW(openat, folder, path, O_RDONLY | O_DIRECTORY));
    CASE("open_write", NEW(openat, folder, path, O_WRONLY));
    CASE("open_create", NEW(openat, folder, path, O_WRONLY | O_CREAT, 0600));
    CASE("creat", OLD(creat, path, 0600));
    CASE("truncate", NEW(truncate, path, 0));
    CASE("mknod", OLD(mknod, path, S_IFIFO | 0600, 0));
    CASE("mknodat", NEW(mknodat, folder, path, S_IFIFO | 0600, 0));
    CASE("execve", execute(path, 0));
    CASE("execveat", execute(path, 1));
    CASE("stat", OLD(stat, path, buffer));
    CASE("lstat", OLD(lstat, path, buffer));
    CASE("newfstatat", NEW(newfstatat, folder, path, buffer, 0));
    CASE("statx", NEW(statx, folder, path, 0, 0, buffer));
    CASE("statfs", NEW(statfs, path, buffer));
    CASE("access", OLD(access, path, W_OK));
    CASE("faccessat", NEW(faccessat, folder, path, W_OK));
    CASE("faccessat2", syscall(FACCESSAT2, folder, path, W_OK, 0));
    CASE("readlink", OLD(readlink, path, buffer, sizeof buffer));
    CASE("readlinkat", NEW(readlinkat, folder, path, buffer, sizeof buffer));
    CASE("chdir", NEW(chdir, path));
    CASE("mkdir", OLD(mkdir, path, 0700));
    CASE("mkdirat", NEW(mkdirat, folder, path, 0700));
    CASE("rmdir", OLD(rmdir, path));
    CASE("unlink", OLD(unlink, path));
    CASE("unlinkat", NEW(unlinkat, folder, path, 0));
    CASE("rename", OLD(rename, source, path));
    CASE("renameat", NEW(renameat, folder, source, folder, path));
    CASE("renameat2", NEW(renameat2, folder, source, folder, path, 0));
    CASE("link", OLD(link, source, path));
    CASE("linkat", NEW(linkat, folder, source, folder, path, 0));
    CASE("symlink", OLD(symlink, "elsewhere", path));
    CASE("symlinkat", NEW(symlinkat, "elsewhere", folder, path));
    CASE("chmod", OLD(chmod, path, 0600));
    CASE("fchmodat", NEW(fchmodat, folder, path, 0600));
    CASE("fchmodat2", syscall(FCHMODAT2, folder, path, 0600, 0));
    CASE("chown", OLD(chown, path, getuid(), getgid()));
    CASE("lchown", OLD(lchown, path, getuid(), getgid()));
    CASE("fchownat", NEW(fchownat, folder, path, getuid(), getgid(), 0));
    CASE("utime", OLD(utime, path, times));
    CASE("utimes", OLD(utimes, path, times));
    CASE("futimesat", OLD(futimesat, folder, path, times));
    CASE("utimensat", NEW(utimensat, folder, path, times, 0));
    CASE("setxattr", NEW(setxattr, path, attribute, "x", 1, 0));
    CASE("lsetxattr", NEW(lsetxattr, path, attribute, "x", 1, 0));
    CASE("setxattrat", syscall(SETXATTRAT, folder, path, 0, attribute, value, sizeof value));
    CASE("removexattr", NEW(removexattr, path, attribute));
    CASE("lremovexattr", NEW(lremovexattr, path, attribute));
    CASE("removexattrat", syscall(REMOVEXATTRAT, folder, path, 0, attribute));
    CASE("getxattr", NEW(getxattr, path, attribute, buffer, 1));
    CASE("lgetxattr", NEW(lgetxattr, path, attribute, buffer, 1));
    CASE("getxattrat", syscall(GETXATTRAT, folder, path, 0, attribute, value, sizeof value));
    CASE("listxattr", NEW(listxattr, path, buffer, sizeof buffer));
    CASE("llistxattr", NEW(llistxattr, path, buffer, sizeof buffer));
    CASE("listxattrat", syscall(LISTXATTRAT, folder, path, 0, buffer, sizeof buffer));
    CASE("inotify_add_watch", NEW(inotify_add_watch, inotify_init(), path, IN_MODIFY));
    CASE("fanotify_mark", watch_with_fanotify(path));
    CASE("file_getattr", syscall(FILE_GETATTR, folder, path, flags, sizeof flags, 0));
    CASE("file_setattr", syscall(FILE_SETATTR, folder, path, flags, sizeof flags, 0));
    CASE("connect", unix_socket(SYS_connect, path));
    CASE("sendto", unix_socket(SYS_sendto, path));
    CASE("sendmsg", unix_socket(SYS_sendmsg, path));
    CASE("sendmmsg", unix_socket(SYS_sendmmsg, path));
    CASE("bind", unix_socket(SYS_bind, path));

    CASE("at", folder = open(path, O_PATH));
    CASE("fchmod", NEW(fchmod, open(path, O_RDONLY), 0600));
    CASE("fchown", NEW(fchown, open(path, O_RDONLY), getuid(), getgid()));
    CASE("futimens", NEW(utimensat, open(path, O_RDONLY), NULL, times, 0));
    CASE("fsetxattr", NEW(fsetxattr, open(path, O_RDONLY), attribute, "x", 1, 0));
    CASE("fremovexattr", NEW(fremovexattr, open(path, O_RDONLY), attribute));
    CASE("fchdir", NEW(fchdir, open(path, O_PATH)));
    CASE("trusted_xattr", NEW(setxattr, path, "trusted.test", "x", 1, 0));
    CASE("loopback", connect_to_loopback(path));
    CASE("threads", read_in_threads(path));
    CASE("flood", flood(path));
    CASE("write", write_to(path));
    fprintf(stderr, "calls: no call is named %s\n", name);
    exit(2);
}

int main(int argc, char **argv) {
    for (int i = 1; i + 1 < argc; i += 2) puts(call(argv[i], argv[i + 1]) < 0 ? strerrorname_np(errno) : "0");
    return 0;
}
