/* Who descends from whom, by the step's own /proc. Processes come and go meanwhile, so each answer is as good as it can be. */
#pragma once

#include <netinet/in.h>
#include <sys/types.h>

/* The child of PID 1 that a thread descends from or belongs to; 0 if it has gone. */
pid_t ancestry_eldest(pid_t thread);

/* Signals all that descend from that child of PID 1, but not the child itself. */
void ancestry_signal_below(pid_t eldest, int signal);

/* A process that has a datagram socket on that port, in network order; 0 if there is none. */
pid_t ancestry_holder_of_port(in_port_t port);
