#include "setup/network.h"

#include <net/if.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "protocol/channel.h"

/* Set aside for benchmarks, so no real host has one. NameTable.java hands them out. */
#define NAMES_NETWORK 0xC6120000
#define NAMES_MASK 0xFFFF0000

enum { DNS_PORT = 53 };

static void configure_names(int handle, int what, uint32_t value) {
    struct ifreq request = {.ifr_name = "lo:names"};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(value)};
    memcpy(&request.ifr_addr, &address, sizeof address);
    must(ioctl(handle, what, &request), "give loopback its addresses", NULL);
}

int network_create(void) {
    stage("namespaces");
    must(unshare(CLONE_NEWNET), "create the network namespace", NULL);

    stage("network");
    int resolver = must(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), "open a socket", NULL);
    /* On a loopback, the whole of an address's network is local. */
    configure_names(resolver, SIOCSIFADDR, NAMES_NETWORK + 1);
    configure_names(resolver, SIOCSIFNETMASK, NAMES_MASK);
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    must(ioctl(resolver, SIOCSIFFLAGS, &request), "bring up loopback", NULL);

    stage("resolver");
    struct sockaddr_in address = {AF_INET, htons(DNS_PORT), {htonl(INADDR_LOOPBACK)}, {0}};
    must(bind(resolver, (struct sockaddr *)&address, sizeof address), "listen for name lookups", NULL);
    return resolver;
}

bool network_stands_for_a_name(struct in_addr address) {
    return (ntohl(address.s_addr) & NAMES_MASK) == NAMES_NETWORK;
}
