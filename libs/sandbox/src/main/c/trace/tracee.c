#include "trace/tracee.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <unistd.h>

#include "kernel.h"

#ifdef __x86_64__
#define CALL_NUMBER orig_rax
#else
#define CALL_NUMBER regs[8]
#endif

/* A 32-bit thread has fewer and smaller ones. */
static bool read_registers(pid_t thread, struct user_regs_struct *registers) {
    struct iovec into = {registers, sizeof *registers};
    if (ptrace(PTRACE_GETREGSET, thread, NT_PRSTATUS, &into) < 0) return false;
    if (into.iov_len < sizeof *registers) *registers = (struct user_regs_struct){.CALL_NUMBER = (uint64_t)CALL_OF_32_BITS};
    return true;
}

#ifdef __x86_64__

void tracee_entered(pid_t thread) {
    (void)thread;
}

bool tracee_call(pid_t thread, struct made_call *call) {
    struct user_regs_struct r;
    if (!read_registers(thread, &r)) return false;
    *call = (struct made_call){thread, (int)r.orig_rax, (int64_t)r.rax, {r.rdi, r.rsi, r.rdx, r.r10, r.r8, r.r9}};
    return true;
}

void tracee_answer(pid_t thread, int64_t result) {
    ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, regs.orig_rax), -1L);
    ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, regs.rax), (long)result);
}

void tracee_resume_interrupted_call(pid_t thread) {
    struct made_call call;
    if (!tracee_call(thread, &call) || call.number < 0 || call.result != -EINTR) return;
    /* These have had their effect, and cannot be made twice. */
    if (call.number == SYS_close || call.number == SYS_connect) return;
    ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, regs.rax), (long)-K_ERESTARTNOHAND);
}

#else

/* By thread id, since the result takes the first argument's register. Only the pages in use take memory. */
static uint64_t first_arguments[K_PID_MAX_LIMIT];

void tracee_entered(pid_t thread) {
    struct user_regs_struct r;
    if (read_registers(thread, &r)) first_arguments[thread % K_PID_MAX_LIMIT] = r.regs[0];
}

bool tracee_call(pid_t thread, struct made_call *call) {
    struct user_regs_struct r;
    if (!read_registers(thread, &r)) return false;
    uint64_t first = first_arguments[thread % K_PID_MAX_LIMIT];
    *call = (struct made_call){
        thread, (int)r.regs[8], (int64_t)r.regs[0], {first, r.regs[1], r.regs[2], r.regs[3], r.regs[4], r.regs[5]}};
    return true;
}

void tracee_answer(pid_t thread, int64_t result) {
    struct user_regs_struct r;
    int no_call = -1;
    if (!read_registers(thread, &r)) return;
    r.regs[0] = (uint64_t)result;
    ptrace(PTRACE_SETREGSET, thread, NT_ARM_SYSTEM_CALL, &(struct iovec){&no_call, sizeof no_call});
    ptrace(PTRACE_SETREGSET, thread, NT_PRSTATUS, &(struct iovec){&r, sizeof r});
}

/* Here the kernel has decided against a restart before the tracer hears of the signal. */
void tracee_resume_interrupted_call(pid_t thread) {
    (void)thread;
}

#endif

bool tracee_read(pid_t thread, uint64_t address, void *into, size_t length) {
    struct iovec ours = {into, length}, theirs = {(void *)address, length};
    return process_vm_readv(thread, &ours, 1, &theirs, 1, 0) == (ssize_t)length;
}

bool tracee_read_string(pid_t thread, uint64_t address, char *into, size_t size) {
    enum { SMALLEST_PAGE = 4096 };
    /* A page at a time, because the one after the string need not be mapped. */
    for (size_t done = 0, length; done < size; done += length) {
        length = SMALLEST_PAGE - (address + done) % SMALLEST_PAGE;
        if (length > size - done) length = size - done;
        if (!tracee_read(thread, address + done, into + done, length)) {
            into[0] = '\0';
            return false;
        }
        if (memchr(into + done, '\0', length)) return true;
    }
    into[size - 1] = '\0';
    return true;
}

bool tracee_write(pid_t thread, uint64_t address, const void *bytes, size_t length) {
    struct iovec ours = {(void *)bytes, length}, theirs = {(void *)address, length};
    return process_vm_writev(thread, &ours, 1, &theirs, 1, 0) == (ssize_t)length;
}

int tracee_descriptor(pid_t thread, int number) {
    /* Before Linux 6.9 only the main thread can be asked, and it may have ended. */
    int process = (int)syscall(NR_PIDFD_OPEN, thread, K_PIDFD_THREAD);
    if (process < 0) process = (int)syscall(NR_PIDFD_OPEN, tracee_process(thread), 0);
    if (process < 0) return -1;
    int copy = (int)syscall(NR_PIDFD_GETFD, process, number, 0);
    close(process);
    return copy;
}

bool tracee_proc_file(pid_t thread, const char *name, char *into, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", thread, thread, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? -1 : read(file, into, size - 1);
    if (file >= 0) close(file);
    into[length < 0 ? 0 : length] = '\0';
    return length > 0;
}

static uint64_t status_field(const char *status, const char *name, int base) {
    const char *field = strstr(status, name);
    return field ? strtoull(field + strlen(name), NULL, base) : 0;
}

#define SIGNAL_BIT(signal) (1ULL << ((signal)-1))

bool tracee_is_signalled(pid_t thread) {
    const uint64_t routine = SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGPROF) | SIGNAL_BIT(SIGURG) |
                             SIGNAL_BIT(SIGWINCH);
    char status[8192];
    tracee_proc_file(thread, "status", status, sizeof status);
    uint64_t pending = status_field(status, "\nSigPnd:", 16) | status_field(status, "\nShdPnd:", 16);
    return pending & ~(routine | status_field(status, "\nSigBlk:", 16) | status_field(status, "\nSigIgn:", 16));
}

pid_t tracee_process(pid_t thread) {
    char status[256];
    return tracee_proc_file(thread, "status", status, sizeof status) ? (pid_t)status_field(status, "\nTgid:", 10) : thread;
}

pid_t tracee_parent(pid_t thread) {
    char status[512];
    tracee_proc_file(thread, "status", status, sizeof status);
    return (pid_t)status_field(status, "\nPPid:", 10);
}

void tracee_program(pid_t thread, char *into, size_t size) {
    char link[32];
    snprintf(link, sizeof link, "/proc/%d/exe", thread);
    ssize_t length = readlink(link, into, size - 1);
    into[length < 0 ? 0 : length] = '\0';
    strip_deleted_mark(into);
}

bool strip_deleted_mark(char *path) {
    static const char MARK[] = " (deleted)";
    size_t length = strlen(path);
    if (length < strlen(MARK) || strcmp(path + length - strlen(MARK), MARK) != 0) return false;
    path[length - strlen(MARK)] = '\0';
    return true;
}
