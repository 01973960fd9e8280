#include "supervise/input.h"

#include <stdlib.h>
#include <string.h>

void input_add(struct input *input, const void *bytes, size_t length, bool is_key) {
    if (length == 0) return;
    struct piece *piece = malloc(sizeof *piece + length);
    if (!piece) fail("allocate room for input", NULL);
    *piece = (struct piece){.length = length, .is_key = is_key};
    memcpy(piece->bytes, bytes, length);
    *(input->first ? &input->last->next : &input->first) = piece;
    input->last = piece;
}

static void drop_first(struct input *input) {
    struct piece *piece = input->first;
    input->first = piece->next;
    free(piece);
}

void input_take(struct input *input, size_t count) {
    if (input->is_streamed) input->unreported += (uint32_t)count;
    input->first->taken += count;
    if (input->first->taken == input->first->length) drop_first(input);
}

void input_discard(struct input *input) {
    while (input->first) drop_first(input);
}
