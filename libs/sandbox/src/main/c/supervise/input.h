/* A command's input that has yet to be written. The launcher bounds it, by what it has been told is taken. */
#pragma once

#include "protocol/channel.h"

struct piece {
    struct piece *next;
    size_t length, taken;
    bool is_key;
    unsigned char bytes[];
};

struct input {
    struct piece *first, *last;
    uint32_t unreported; /* Taken, and the launcher does not know yet. */
    bool is_streamed, ended;
};

void input_add(struct input *input, const void *bytes, size_t length, bool is_key);

/* Removes so many bytes of the first piece. */
void input_take(struct input *input, size_t count);

void input_discard(struct input *input);
