#include "trace/socket_calls.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "kernel.h"
#include "setup/network.h"
#include "trace/file_calls.h"
#include "trace/resolve.h"

struct address {
    size_t length;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
        char bytes[sizeof(struct sockaddr_un) + 1]; /* A path that fills its field has no NUL of its own. */
    };
};

static bool is_refusal(int error) {
    return error == ENETUNREACH || error == EHOSTUNREACH || error == EADDRNOTAVAIL || error == ECONNREFUSED ||
           error == EACCES || error == EPERM;
}

/* A call without an address leaves the family AF_UNSPEC. */
static bool read_address(const struct call *call, const struct made_call *made, struct address *address) {
    uint64_t at = made->arguments[call->detail.argument];
    address->length = (uint32_t)made->arguments[call->detail.argument + 1];
    if (call->detail.kind == DETAIL_MESSAGE) {
        struct msghdr message;
        if (!tracee_read(made->thread, at, &message, sizeof message)) return false;
        at = (uint64_t)message.msg_name;
        address->length = message.msg_namelen;
    }
    if (address->length > sizeof address->local) address->length = sizeof address->local;
    return at == 0 || tracee_read(made->thread, at, address->bytes, address->length);
}

/* The kernel takes the wildcard address for this host too. The addresses of names are on loopback as well. */
static bool is_loopback_v4(const void *bytes) {
    uint32_t address;
    memcpy(&address, bytes, sizeof address);
    return address == INADDR_ANY || ntohl(address) >> 24 == IN_LOOPBACKNET ||
           network_stands_for_a_name((struct in_addr){address});
}

static void describe_internet(const struct address *address, struct target *target) {
    const struct in6_addr *v6 = &address->v6.sin6_addr;
    target->kind = TARGET_ADDRESS;
    if (address->any.sa_family == AF_INET || IN6_IS_ADDR_V4MAPPED(v6)) {
        const void *v4 = address->any.sa_family == AF_INET ? (const void *)&address->v4.sin_addr : &v6->s6_addr[12];
        inet_ntop(AF_INET, v4, target->address.text, sizeof target->address.text);
        target->address.loopback = is_loopback_v4(v4);
    } else {
        inet_ntop(AF_INET6, v6, target->address.text, sizeof target->address.text);
        target->address.loopback = IN6_IS_ADDR_LOOPBACK(v6) || IN6_IS_ADDR_UNSPECIFIED(v6);
    }
    target->address.port = ntohs(address->any.sa_family == AF_INET ? address->v4.sin_port : address->v6.sin6_port);
}

/* Loopback answers before connect returns. Unlike SO_ERROR, poll leaves the error for the program to collect. */
static bool has_been_refused(pid_t thread, int descriptor) {
    struct pollfd copy = {.fd = tracee_descriptor(thread, descriptor)};
    if (copy.fd < 0) return false;
    bool refused = poll(&copy, 1, 0) == 1 && (copy.revents & POLLERR);
    close(copy.fd);
    return refused;
}

static bool describe_connection(const struct made_call *made, const struct address *address,
                                struct evidence *evidence) {
    describe_internet(address, &evidence->target);
    if (evidence->error == EINPROGRESS && evidence->target.address.loopback &&
        has_been_refused(made->thread, (int)made->arguments[0])) {
        evidence->error = ECONNREFUSED;
    }
    return is_refusal(evidence->error);
}

static bool describe_abstract(const struct address *address, struct evidence *evidence) {
    struct target *target = &evidence->target;
    target->kind = TARGET_ABSTRACT_SOCKET;
    target->abstract.length = address->length - offsetof(struct sockaddr_un, sun_path) - 1;
    memcpy(target->abstract.name, address->local.sun_path + 1, target->abstract.length);
    return is_refusal(evidence->error);
}

static bool describe_unreadable(const struct call *call, struct evidence *evidence) {
    evidence->target.kind = TARGET_FILE;
    evidence->target.file.need = call->need;
    evidence->target.file.written[0] = '\0';
    resolve_unknown(&evidence->target.file.place);
    return evidence->error != EINPROGRESS;
}

bool socket_call_describe(const struct call *call, const struct made_call *made, struct evidence *evidence) {
    int error = evidence->error;
    if (!is_refusal(error) && error != EINPROGRESS && !file_call_may_be_denied(call, error)) return false;
    struct address address;
    memset(&address, 0, sizeof address);
    if (!read_address(call, made, &address)) return describe_unreadable(call, evidence);

    const size_t path_offset = offsetof(struct sockaddr_un, sun_path);
    sa_family_t family = address.any.sa_family;
    bool named = family == AF_UNIX && address.length > path_offset;
    if (named && address.bytes[path_offset]) {
        return file_call_describe_path(call, made->thread, address.bytes + path_offset, evidence);
    }
    if (call->operation == OP_BIND) return false;
    if (named) return describe_abstract(&address, evidence);
    return (family == AF_INET || family == AF_INET6) && describe_connection(made, &address, evidence);
}
