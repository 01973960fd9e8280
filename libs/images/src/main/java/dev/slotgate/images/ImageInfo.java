package dev.slotgate.images;

/** What an image's bytes say that it is. The size is in pixels as stored, before any orientation tag applies. */
public record ImageInfo(ImageFormat format, int width, int height) {}
