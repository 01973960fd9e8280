#include "sockets/copied_call.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "setup/privileges.h"
#include "sockets/unix_peer.h"

/* More than a socket's buffer holds by default. A stream takes the rest with the next send. */
enum { MOST_DATA_BYTES = 1 << 20, MOST_CONTROL_BYTES = 1 << 16 };

struct copy {
    pid_t thread;
    int socket, domain, type;
    struct sockaddr_storage address;
    struct iovec data;
    struct msghdr message;
};

int copied_call_flags(const struct made_call *made) {
    return (int)made->arguments[made->number == SYS_sendmsg ? 2 : 3];
}

static bool read_option(int socket, int name, int *value) {
    return getsockopt(socket, SOL_SOCKET, name, value, &(socklen_t){sizeof *value}) == 0;
}

/* Like the rest, it returns 0 or an errno. */
static int copy_socket(struct copy *copy, int number) {
    copy->socket = tracee_descriptor(copy->thread, number);
    bool known = copy->socket >= 0 && read_option(copy->socket, SO_DOMAIN, &copy->domain) &&
                 read_option(copy->socket, SO_TYPE, &copy->type);
    return known ? 0 : errno;
}

static int copy_address(struct copy *copy, uint64_t at, socklen_t length) {
    if (length > sizeof copy->address) return EINVAL;
    copy->message.msg_name = length ? &copy->address : NULL;
    copy->message.msg_namelen = length;
    return tracee_read(copy->thread, at, &copy->address, length) ? 0 : EFAULT;
}

static int copy_data(struct copy *copy, const struct iovec *parts, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) length += parts[i].iov_len > MOST_DATA_BYTES ? MOST_DATA_BYTES + 1 : parts[i].iov_len;
    if (length > MOST_DATA_BYTES && copy->type != SOCK_STREAM) return EMSGSIZE;
    if (length > MOST_DATA_BYTES) length = MOST_DATA_BYTES;
    copy->data = (struct iovec){malloc(length + 1), length};
    copy->message.msg_iov = &copy->data;
    copy->message.msg_iovlen = 1;
    if (!copy->data.iov_base) return ENOMEM;
    return process_vm_readv(copy->thread, &copy->data, 1, parts, count, 0) == (ssize_t)length ? 0 : EFAULT;
}

/* Descriptors and a process id mean something else in the deputy. */
static int translate(pid_t thread, struct cmsghdr *header) {
    int *numbers = (int *)(void *)CMSG_DATA(header);
    size_t count = header->cmsg_level == SOL_SOCKET ? (header->cmsg_len - CMSG_LEN(0)) / sizeof *numbers : 0;
    if (count > 0 && header->cmsg_type == SCM_CREDENTIALS) numbers[0] = getpid();
    for (size_t i = 0; i < count && header->cmsg_type == SCM_RIGHTS; i++) {
        if ((numbers[i] = tracee_descriptor(thread, numbers[i])) < 0) return errno;
        /* It could reach another step, whose sends are not checked until it makes such a socket itself. */
        int domain, type;
        bool is_socket = read_option(numbers[i], SO_DOMAIN, &domain) && read_option(numbers[i], SO_TYPE, &type);
        if (is_socket && domain == AF_UNIX && type == SOCK_DGRAM) return EPERM;
    }
    return 0;
}

static int copy_control(struct copy *copy, uint64_t at, size_t length) {
    static char control[MOST_CONTROL_BYTES] __attribute__((aligned(16)));
    if (length > sizeof control) return ENOBUFS;
    if (!tracee_read(copy->thread, at, control, length)) return EFAULT;
    copy->message.msg_control = control;
    copy->message.msg_controllen = length;
    int error = 0;
    for (size_t done = 0; !error && done + sizeof(struct cmsghdr) <= length;) {
        struct cmsghdr *header = (struct cmsghdr *)(void *)(control + done);
        if (header->cmsg_len < CMSG_LEN(0) || header->cmsg_len > length - done) return EINVAL;
        error = translate(copy->thread, header);
        done += CMSG_ALIGN(header->cmsg_len);
    }
    return error;
}

static int copy_message(struct copy *copy, uint64_t at) {
    static struct iovec parts[IOV_MAX];
    struct msghdr theirs;
    if (!tracee_read(copy->thread, at, &theirs, sizeof theirs)) return EFAULT;
    if (theirs.msg_iovlen > IOV_MAX) return EMSGSIZE;
    if (!tracee_read(copy->thread, (uint64_t)theirs.msg_iov, parts, theirs.msg_iovlen * sizeof *parts)) return EFAULT;
    int error = copy_address(copy, (uint64_t)theirs.msg_name, theirs.msg_name ? theirs.msg_namelen : 0);
    if (!error) error = copy_data(copy, parts, theirs.msg_iovlen);
    return error ? error : copy_control(copy, (uint64_t)theirs.msg_control, theirs.msg_controllen);
}

static int copy_arguments(struct copy *copy, const struct made_call *made) {
    const uint64_t *given = made->arguments;
    int error = copy_socket(copy, (int)given[0]);
    if (error) return error;
    if (made->number == SYS_connect) return copy_address(copy, given[1], (socklen_t)given[2]);
    if (made->number != SYS_sendto) return copy_message(copy, given[1]);
    error = copy_address(copy, given[4], given[4] ? (socklen_t)given[5] : 0);
    return error ? error : copy_data(copy, &(struct iovec){(void *)given[1], given[2]}, 1);
}

int64_t copied_call_make(const struct plan *plan, const struct made_call *made) {
    if (made->number == SYS_sendmmsg && (unsigned)made->arguments[2] == 0) return 0;
    struct copy copy = {.thread = made->thread};
    int error = copy_arguments(&copy, made);
    if (error) return -error;

    bool connects = made->number == SYS_connect;
    bool seeks_peer = copy.domain == AF_UNIX && (connects || copy.type == SOCK_DGRAM);
    static struct unix_peer peer;
    if (seeks_peer) error = unix_peer_locate(&peer, &copy.message, made->thread, copy.type, plan->host_network);
    if (!error && !privileges_become_saved(&plan->account)) error = EPERM;
    if (!error) error = unix_peer_pin(&peer, &copy.message);
    if (error) return -error;

    ssize_t result = connects ? connect(copy.socket, copy.message.msg_name, copy.message.msg_namelen)
                              : sendmsg(copy.socket, &copy.message, copied_call_flags(made) | MSG_NOSIGNAL);
    return result < 0 ? -errno : result;
}
