#include "protocol/handover.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/channel.h"

union parcel {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

/* A descriptor travels with at least one byte. */
static struct msghdr message_for(union parcel *parcel) {
    static char byte;
    static struct iovec data = {&byte, 1};
    return (struct msghdr){.msg_iov = &data, .msg_iovlen = 1, .msg_control = parcel, .msg_controllen = sizeof *parcel};
}

static ssize_t send_descriptor(int socket, int descriptor, int flags) {
    union parcel parcel = {{.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&parcel.header), &descriptor, sizeof descriptor);
    struct msghdr message = message_for(&parcel);
    return sendmsg(socket, &message, flags);
}

void handover_send(int socket, int descriptor) {
    must(send_descriptor(socket, descriptor, 0), "hand over a descriptor", NULL);
    close(descriptor);
}

void handover_offer(int socket, int descriptor) {
    send_descriptor(socket, descriptor, MSG_DONTWAIT | MSG_NOSIGNAL);
}

int handover_receive(int socket) {
    union parcel parcel;
    struct msghdr message = message_for(&parcel);
    must(recvmsg(socket, &message, MSG_CMSG_CLOEXEC), "take over a descriptor", NULL);
    int descriptor = -1;
    if (CMSG_FIRSTHDR(&message)) memcpy(&descriptor, CMSG_DATA(&parcel.header), sizeof descriptor);
    return descriptor;
}
