package dev.slotgate.images;

/** The bytes of a file from {@code start} up to, but not including, {@code end}. */
record Span(long start, long end) {
    long length() {
        return end - start;
    }
}
