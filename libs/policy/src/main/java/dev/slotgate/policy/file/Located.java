package dev.slotgate.policy.file;

/** A value with the key and line that gave it, for a check that compares it with another. A default is on line 0. */
public record Located<T>(T value, String key, int line) {}
