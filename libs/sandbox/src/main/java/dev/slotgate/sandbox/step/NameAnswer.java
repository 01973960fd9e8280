package dev.slotgate.sandbox.step;

import java.net.InetSocketAddress;
import java.util.List;

/** A DNS response for a step, and the sockets that must listen before the step has it. */
@SuppressWarnings("ArrayRecordComponent")
public record NameAnswer(byte[] response, List<InetSocketAddress> listeners) {}
