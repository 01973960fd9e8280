#pragma once

/* Closes the kernel interfaces that lead out of the sandbox or around it. Needs no_new_privs. */
void seccomp_enforce(void);
