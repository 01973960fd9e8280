/* Linked into the helper with --wrap=syscall, this has Landlock answer as Linux 5.19 does: it says that it is ABI 2, and
 * rejects a ruleset that asks for anything newer. */
#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

enum { CREATE_RULESET = 444, QUERY_VERSION = 1, ABI = 2, FILE_RIGHTS = (1 << 14) - 1 };

long __real_syscall(long number, ...);

static int objection(const uint64_t *handled, size_t size) {
    for (size_t field = 1; field < size / sizeof *handled; field++) {
        if (handled[field] != 0) return E2BIG;
    }
    return handled[0] & ~(uint64_t)FILE_RIGHTS ? EINVAL : 0;
}

long __wrap_syscall(long number, ...) {
    long word[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++) word[i] = va_arg(arguments, long);
    va_end(arguments);

    if (number == CREATE_RULESET) {
        if ((uint32_t)word[2] == QUERY_VERSION) return ABI;
        int error = objection((const uint64_t *)word[0], (size_t)word[1]);
        if (error != 0) {
            errno = error;
            return -1;
        }
    }
    return __real_syscall(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}
