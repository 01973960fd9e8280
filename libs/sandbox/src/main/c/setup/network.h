/* A step's own network: a loopback and no route out. Names lead to addresses in 198.18.0.0/16, which is on it too. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

/* Makes the namespace, and returns the socket at which the step looks names up. */
int network_create(void);

bool network_stands_for_a_name(struct in_addr address);
