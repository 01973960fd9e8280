#include "protocol/batch.h"

#include <arpa/inet.h>
#include <string.h>

#include "protocol/channel.h"
#include "supervise/clock.h"
#include "trace/barrier.h"
#include "trace/view.h"

enum { LINGER_MILLIS = 50, MAX_CALLS = 1024, SLOTS = 2 * MAX_CALLS, COUNT_BYTES = 4 };

_Static_assert(sizeof(struct evidence) + 256 < MAX_REPORT_BYTES, "any one call fits an empty report");

/* The latest call, encoded as FailedCallReader.java reads it. It stays here while the batch has no room for it. */
static struct {
    unsigned char bytes[MAX_REPORT_BYTES];
    size_t length;
} latest;

/* Each call is its count and then its encoding. The slots are a hash table of them. */
static struct {
    unsigned char bytes[MAX_REPORT_BYTES];
    size_t length, calls;
    struct slot {
        uint32_t offset, length;
    } slots[SLOTS];
    int64_t due;
} batch;

static void put(const void *bytes, size_t length) {
    memcpy(latest.bytes + latest.length, bytes, length);
    latest.length += length;
}

static void put_u8(unsigned value) {
    put(&(uint8_t){(uint8_t)value}, 1);
}

static void put_u32(uint32_t value) {
    put(&(uint32_t){htonl(value)}, sizeof value);
}

static void put_string(const char *text) {
    put(text, strlen(text) + 1);
}

static void put_file(const struct file_target *file) {
    const struct barrier *barrier = &file->place.barrier;
    put_string(file->written);
    put_string(file->place.path);
    put_u8(file->need);
    put_u32(file->place.missing);
    put_u8(view_origin(&file->place.inode) != ORIGIN_SANDBOX);
    put_u8(barrier->kind);
    if (barrier->kind == BARRIER_NONE) return;
    put_string(barrier->path);
    put_u32(barrier->inode.uid);
    put_u32(barrier->inode.gid);
    put_u32(barrier->inode.mode);
    put_u8(barrier_knows_owners() || view_origin(&barrier->inode) == ORIGIN_SANDBOX);
}

static void put_target(const struct target *target) {
    put_u8(target->kind);
    switch (target->kind) {
    case TARGET_FILE:
        put_file(&target->file);
        break;
    case TARGET_ADDRESS:
        put_string(target->address.text);
        put_u32(target->address.port);
        put_u8(target->address.loopback);
        break;
    case TARGET_ABSTRACT_SOCKET:
        put_u8((unsigned)target->abstract.length);
        put(target->abstract.name, target->abstract.length);
        break;
    case TARGET_SYSTEM_CALL:
        put_string(target->refusal->name);
        put_u8(target->refusal->reason);
        break;
    }
}

/* The slot that holds the latest call, or else the empty one where it belongs. */
static struct slot *find_slot(void) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < latest.length; i++) hash = (hash ^ latest.bytes[i]) * 16777619U;
    for (hash ^= hash >> 16;; hash++) {
        struct slot *slot = &batch.slots[hash % SLOTS];
        if (slot->length == 0) return slot;
        const unsigned char *held = batch.bytes + slot->offset + COUNT_BYTES;
        if (slot->length == latest.length && memcmp(held, latest.bytes, latest.length) == 0) return slot;
    }
}

static void merge_latest(void) {
    struct slot *slot = find_slot();
    uint32_t count = 0;
    if (slot->length > 0) {
        memcpy(&count, batch.bytes + slot->offset, COUNT_BYTES);
        if (count == UINT32_MAX) return;
    } else {
        if (batch.calls == MAX_CALLS || batch.length + COUNT_BYTES + latest.length > sizeof batch.bytes) return;
        if (batch.calls++ == 0) batch.due = clock_millis() + LINGER_MILLIS;
        *slot = (struct slot){(uint32_t)batch.length, (uint32_t)latest.length};
        memcpy(batch.bytes + batch.length + COUNT_BYTES, latest.bytes, latest.length);
        batch.length += COUNT_BYTES + latest.length;
    }
    count = htonl(ntohl(count) + 1);
    memcpy(batch.bytes + slot->offset, &count, COUNT_BYTES);
    latest.length = 0;
}

void batch_add(uint32_t command, const struct evidence *evidence) {
    put_u32(command);
    put_u8(evidence->operation);
    put_string(errno_name(evidence->error));
    put_string(evidence->program);
    put_target(&evidence->target);
    put_u8(evidence->has_other);
    if (evidence->has_other) put_target(&evidence->other);
    merge_latest();
}

bool batch_is_full(void) {
    return latest.length > 0;
}

int batch_due_in(void) {
    if (batch.calls == 0) return -1;
    int64_t left = batch.due - clock_millis();
    return left < 0 || batch_is_full() ? 0 : (int)left;
}

void batch_send(void) {
    channel_send(REPORT_CALLS, batch.bytes, batch.length);
    batch.length = batch.calls = 0;
    memset(batch.slots, 0, sizeof batch.slots);
    if (batch_is_full()) merge_latest();
}
