/* Reads a thread that is stopped for the tracer. All that it holds is hostile, and it may die at any moment. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Stands for any call that returns to a 32-bit program. */
enum { CALL_OF_32_BITS = -32 };

/* A system call that a thread has made. */
struct made_call {
    pid_t thread;
    int number;
    int64_t result; /* Once it has returned. */
    uint64_t arguments[6];
};

/* At a call's entry: keeps whatever the call will overwrite. */
void tracee_entered(pid_t thread);

bool tracee_call(pid_t thread, struct made_call *call);

/* At a call's entry: has it return this result, without running. */
void tracee_answer(pid_t thread, int64_t result);

/* At a signal's delivery: if it made a call fail with EINTR, lets the call go on unless a handler runs. */
void tracee_resume_interrupted_call(pid_t thread);

bool tracee_read(pid_t thread, uint64_t address, void *into, size_t length);

/* A string that does not fit is cut short. */
bool tracee_read_string(pid_t thread, uint64_t address, char *into, size_t size);

bool tracee_write(pid_t thread, uint64_t address, const void *bytes, size_t length);

/* A copy of one of its descriptors, or -1. */
int tracee_descriptor(pid_t thread, int number);

/* Reads one of its files in /proc, as far as that fits. False if it has gone. */
bool tracee_proc_file(pid_t thread, const char *name, char *into, size_t size);

/* Whether a signal waits that would interrupt a blocking call. Those that programs get unawares do not count. */
bool tracee_is_signalled(pid_t thread);

/* The process that the thread belongs to. */
pid_t tracee_process(pid_t thread);

/* 0 if it has gone. */
pid_t tracee_parent(pid_t thread);

/* Leaves the string empty if the executable cannot be told. */
void tracee_program(pid_t thread, char *into, size_t size);

/* Removes the mark that /proc puts after the path of a deleted file. False if there was none. */
bool strip_deleted_mark(char *path);
