/* Passes one descriptor over a Unix socket. */
#pragma once

/* Closes the sender's copy. */
void handover_send(int socket, int descriptor);

/* -1 if the sender has gone without sending. */
int handover_receive(int socket);
