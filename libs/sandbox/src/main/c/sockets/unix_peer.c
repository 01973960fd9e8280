#include "sockets/unix_peer.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "trace/resolve.h"
#include "trace/tracee.h"

enum { PATH_OFFSET = offsetof(struct sockaddr_un, sun_path) };

static bool is_bound_to(int socket, const struct msghdr *message, int type) {
    struct sockaddr_un bound;
    socklen_t length = sizeof bound;
    int its_type;
    return getsockname(socket, (struct sockaddr *)&bound, &length) == 0 && length == message->msg_namelen &&
           memcmp(&bound, message->msg_name, length) == 0 &&
           getsockopt(socket, SOL_SOCKET, SO_TYPE, &its_type, &(socklen_t){sizeof its_type}) == 0 && its_type == type;
}

/* An accepted connection shows its listener's name, and has no hold on it. */
static bool holds_its_name(int socket, int type) {
    int listens = 0;
    getsockopt(socket, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
    return listens || type == SOCK_DGRAM;
}

/* Keeps the socket open if there is one, so that nobody else can come by its name. */
static bool step_has_bound(const struct msghdr *message, int type) {
    glob_t links;
    if (glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links) != 0) return false;
    for (size_t i = 0; i < links.gl_pathc; i++) {
        int process, number;
        if (sscanf(links.gl_pathv[i], "/proc/%d/fd/%d", &process, &number) != 2) continue;
        int copy = tracee_descriptor(process, number);
        if (copy < 0) continue;
        if (is_bound_to(copy, message, type) && holds_its_name(copy, type)) return true;
        close(copy);
    }
    return false;
}

static int check_abstract(const struct msghdr *message, int type) {
    if (step_has_bound(message, type)) return 0;
    bool name_is_free = bind(socket(AF_UNIX, type, 0), message->msg_name, message->msg_namelen) == 0;
    return name_is_free ? ECONNREFUSED : EPERM;
}

int unix_peer_locate(struct unix_peer *peer, const struct msghdr *message, pid_t thread, int type, bool host_network) {
    const struct sockaddr_un *address = message->msg_name;
    /* Anything else names no peer: the kernel refuses it, or takes it for a disconnection. */
    if (message->msg_namelen <= PATH_OFFSET || address->sun_family != AF_UNIX) return 0;
    if (message->msg_namelen > sizeof *address) return EINVAL;
    /* Abstract names belong to a network namespace. */
    if (!address->sun_path[0]) return host_network ? check_abstract(message, type) : 0;

    char path[sizeof address->sun_path + 1] = "";
    memcpy(path, address->sun_path, message->msg_namelen - PATH_OFFSET);
    peer->has_path = true;
    return resolve(&(struct lookup){.thread = thread, .folder = AT_FDCWD, .follow = true}, path, &peer->place) ? 0 : EACCES;
}

int unix_peer_pin(const struct unix_peer *peer, struct msghdr *message) {
    if (!peer->has_path) return 0;
    struct statvfs mount;
    struct stat status;
    int inode = open(peer->place.path, O_PATH);
    if (inode < 0 || fstat(inode, &status) < 0 || fstatvfs(inode, &mount) < 0) return errno;
    if (S_ISSOCK(status.st_mode) && (mount.f_flag & ST_RDONLY)) return EACCES;
    struct sockaddr_un *address = message->msg_name;
    snprintf(address->sun_path, sizeof address->sun_path, "/proc/self/fd/%d", inode);
    message->msg_namelen = sizeof *address;
    return 0;
}
