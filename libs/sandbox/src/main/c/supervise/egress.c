#include "supervise/egress.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include "protocol/handover.h"
#include "session/session.h"
#include "protocol/channel.h"

/* An address and a port, in network order, start each of these frames. */
enum { ADDRESS_BYTES = 4, PEER_BYTES = 6, MAX_QUERY_BYTES = 512, ANSWER_SECONDS = 10 };

static int resolver = -1, service = -1;

void egress_open(const struct egress *egress, int resolver_socket) {
    resolver = resolver_socket;
    if (!egress->folder[0]) return;

    stage("egress");
    /* Through a descriptor, since a socket's path is limited to 108 bytes. */
    int folder = must(open(egress->folder, O_PATH | O_DIRECTORY | O_CLOEXEC), "open", egress->folder);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", folder);
    service = must(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "create a socket", NULL);
    struct timeval limit = {.tv_sec = ANSWER_SECONDS};
    must(setsockopt(service, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit), "configure a socket", NULL);
    must(setsockopt(service, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit), "configure a socket", NULL);
    must(connect(service, (struct sockaddr *)&address, sizeof address), "reach egress-svc in", egress->folder);
    close(folder);

    char welcome;
    must(send(service, egress->greeting, strlen(egress->greeting), MSG_NOSIGNAL), "greet egress-svc", NULL);
    errno = ECONNRESET;
    if (read(service, &welcome, 1) != 1) fail("hear from egress-svc", NULL);
}

int egress_resolver(void) {
    return resolver;
}

void egress_report_lookup(void) {
    unsigned char report[PEER_BYTES + MAX_QUERY_BYTES];
    struct sockaddr_in peer;
    socklen_t size = sizeof peer;
    ssize_t count = recvfrom(resolver, report + PEER_BYTES, MAX_QUERY_BYTES, 0, (struct sockaddr *)&peer, &size);
    if (count < 0) return;
    memcpy(report, &peer.sin_addr, ADDRESS_BYTES);
    memcpy(report + ADDRESS_BYTES, &peer.sin_port, PEER_BYTES - ADDRESS_BYTES);
    channel_send_about(session_command_on_port(peer.sin_port), REPORT_LOOKUP, report, PEER_BYTES + (size_t)count);
}

/* On any failure the step's connection is refused, as it is once egress-svc has died: PID 1 keeps no copy. */
static void hand_over_listener(const struct sockaddr_in *address) {
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0) return;
    if (bind(listener, (const struct sockaddr *)address, sizeof *address) == 0 && listen(listener, SOMAXCONN) == 0) {
        handover_offer(service, listener);
    }
    close(listener);
}

bool egress_obey(const struct frame *order) {
    if ((order->type != ORDER_LISTEN && order->type != ORDER_ANSWER) || order->length < PEER_BYTES) return false;
    struct sockaddr_in address = {.sin_family = AF_INET};
    memcpy(&address.sin_addr, order->body, ADDRESS_BYTES);
    memcpy(&address.sin_port, order->body + ADDRESS_BYTES, PEER_BYTES - ADDRESS_BYTES);
    if (order->type == ORDER_LISTEN) {
        hand_over_listener(&address);
    } else {
        sendto(resolver, order->body + PEER_BYTES, order->length - PEER_BYTES, 0, (struct sockaddr *)&address,
               sizeof address);
    }
    return true;
}
