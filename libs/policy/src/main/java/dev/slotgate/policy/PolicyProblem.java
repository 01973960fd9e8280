package dev.slotgate.policy;

/** One fault in a policy file. Lines count from 1; 0 means the file as a whole, as when it cannot be read. */
public record PolicyProblem(int line, String message) {}
