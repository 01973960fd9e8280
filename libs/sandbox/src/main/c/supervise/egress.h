/*
 * The step's way out. Its name lookups go to the launcher unread. For a name that the step may reach, the launcher orders
 * a listening socket, which goes to egress-svc, and then the answer.
 */
#pragma once

#include "protocol/plan.h"

/* While the host's files can still be reached. */
void egress_open(const struct egress *egress, int resolver);

/* -1 if the step has the host's network. */
int egress_resolver(void);

void egress_report_lookup(void);

/* False if the order is not about egress. */
bool egress_obey(const struct frame *order);
