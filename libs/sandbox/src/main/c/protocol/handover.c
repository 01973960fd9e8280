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

void handover_send(int socket, int descriptor) {
    union parcel parcel = {{.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&parcel.header), &descriptor, sizeof descriptor);
    struct msghdr message = message_for(&parcel);
    must(sendmsg(socket, &message, 0), "hand over a descriptor", NULL);
    close(descriptor);
}

int handover_receive(int socket) {
    union parcel parcel;
    struct msghdr message = message_for(&parcel);
    must(recvmsg(socket, &message, MSG_CMSG_CLOEXEC), "take over a descriptor", NULL);
    int descriptor = -1;
    if (CMSG_FIRSTHDR(&message)) memcpy(&descriptor, CMSG_DATA(&parcel.header), sizeof descriptor);
    return descriptor;
}
