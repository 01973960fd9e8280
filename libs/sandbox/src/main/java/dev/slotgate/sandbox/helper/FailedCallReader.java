package dev.slotgate.sandbox.helper;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.calls.RawPath;
import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.sandbox.mounts.HostPaths;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the body of a report of failed calls, as batch.c writes it. Anything but a well-formed one is an IOException. */
final class FailedCallReader {
    private static final List<Operation> OPERATIONS = List.of(Operation.values());
    private static final List<Need> NEEDS = List.of(Need.values());
    private static final List<Boolean> FLAGS = List.of(false, true);
    private static final int MAX_PORT = 65535;

    private static final int TARGET_FILE = 1;
    private static final int TARGET_ADDRESS = 2;
    private static final int TARGET_ABSTRACT_SOCKET = 3;

    private static final int TARGET_SYSTEM_CALL = 4;
    private static final int BARRIER_NONE = 0;
    private static final int BARRIER_ON_THE_WAY = 2;

    private final ByteBuffer in;

    private FailedCallReader(byte[] body) {
        in = ByteBuffer.wrap(body);
    }

    /** By the number of the command that made them. */
    static Map<Integer, List<FailedCall>> read(byte[] body) throws IOException {
        FailedCallReader reader = new FailedCallReader(body);
        Map<Integer, List<FailedCall>> calls = new LinkedHashMap<>();
        try {
            while (reader.in.hasRemaining()) {
                long count = within("count", reader.u32(), 1, Long.MAX_VALUE);
                calls.computeIfAbsent(reader.in.getInt(), command -> new ArrayList<>())
                        .add(reader.call(count));
            }
        } catch (BufferUnderflowException e) {
            throw new IOException("a report of failed calls stops short", e);
        }
        return calls;
    }

    private FailedCall call(long count) throws IOException {
        Operation operation = oneOf("operation", OPERATIONS);
        String errno = text();
        String program = text();
        Target target = target();
        return new FailedCall(operation, errno, program, target, flag() ? target() : null, count);
    }

    private Target target() throws IOException {
        int kind = u8();
        return switch (kind) {
            case TARGET_FILE -> file();
            case TARGET_ADDRESS -> new Target.Address(text(), (int) within("port", u32(), 0, MAX_PORT), flag());
            case TARGET_ABSTRACT_SOCKET -> new Target.AbstractSocket(Text.decode(bytes(u8())));
            case TARGET_SYSTEM_CALL ->
                new Target.SystemCall(text(), oneOf("reason", List.of(Target.SystemCall.Reason.values())));
            default -> throw malformed("kind of target", kind);
        };
    }

    private Target.File file() throws IOException {
        String written = text();
        RawPath resolved = path();
        Need need = oneOf("need", NEEDS);
        int missing = (int)
                within("number of missing names", u32(), 0, resolved.absolute().depth());
        return new Target.File(written, resolved, need, missing, flag(), barrier());
    }

    private @Nullable Barrier barrier() throws IOException {
        long kind = within("kind of barrier", u8(), BARRIER_NONE, BARRIER_ON_THE_WAY);
        if (kind == BARRIER_NONE) {
            return null;
        }
        RawPath path = path();
        BlockedAt inode = new BlockedAt(path.toString(), u32(), u32(), Text.mode(in.getInt()));
        boolean ownersAreTheHosts = flag();
        return new Barrier(ownersAreTheHosts ? inode : withOwnersOnHost(path, inode), kind == BARRIER_ON_THE_WAY);
    }

    /** In a user namespace, every owner but the account looks like nobody. That stands if the inode has gone since. */
    private static BlockedAt withOwnersOnHost(RawPath path, BlockedAt seen) {
        try {
            Map<String, Object> owners =
                    Files.readAttributes(HostPaths.toFile(path.absolute()), "unix:uid,gid", LinkOption.NOFOLLOW_LINKS);
            return owners.get("uid") instanceof Integer uid && owners.get("gid") instanceof Integer gid
                    ? new BlockedAt(
                            seen.getPath(), Integer.toUnsignedLong(uid), Integer.toUnsignedLong(gid), seen.getMode())
                    : seen;
        } catch (IOException | InvalidPathException e) {
            return seen;
        }
    }

    private RawPath path() throws IOException {
        try {
            return new RawPath(string());
        } catch (IllegalArgumentException e) {
            throw new IOException("a report of failed calls holds what is " + e.getMessage(), e);
        }
    }

    private String text() {
        return Text.decode(string());
    }

    private byte[] string() {
        int end = in.position();
        while (end < in.limit() && in.get(end) != 0) {
            end++;
        }
        byte[] bytes = bytes(end - in.position());
        in.get();
        return bytes;
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private boolean flag() throws IOException {
        return oneOf("flag", FLAGS);
    }

    private <T> T oneOf(String field, List<T> choices) throws IOException {
        return choices.get((int) within(field, u8(), 0, choices.size() - 1));
    }

    private int u8() {
        return Byte.toUnsignedInt(in.get());
    }

    private long u32() {
        return Integer.toUnsignedLong(in.getInt());
    }

    private static long within(String field, long value, long least, long most) throws IOException {
        if (value < least || value > most) {
            throw malformed(field, value);
        }
        return value;
    }

    private static IOException malformed(String field, long value) {
        return new IOException("a report of failed calls has " + value + " as its " + field);
    }
}
