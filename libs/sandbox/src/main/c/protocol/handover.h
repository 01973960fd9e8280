/* Passes one descriptor over a Unix socket. */
#pragma once

/* Closes the sender's copy. */
void handover_send(int socket, int descriptor);

/* -1 if the sender has gone without sending. */
int handover_receive(int socket);

/* Sends a copy, unless the receiver has gone or is far behind. */
void handover_offer(int socket, int descriptor);
