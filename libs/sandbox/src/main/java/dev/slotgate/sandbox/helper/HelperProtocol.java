package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.Usage;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.limits.StepCgroup;
import dev.slotgate.sandbox.mounts.Guard;
import dev.slotgate.sandbox.mounts.MountContent;
import dev.slotgate.sandbox.mounts.MountLayout;
import dev.slotgate.sandbox.step.AccessProbe;
import dev.slotgate.sandbox.step.Consumption;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.Invocation;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.TraceMode;
import dev.slotgate.terminal.WindowSize;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The wire format of the helper's orders and reports, whose other end is channel.c and plan.c. A frame is a type byte, the number of a
 * command, a length and a body. Numbers are big-endian, strings are UTF-8 ended by NUL, and lists start with their size.
 */
final class HelperProtocol {
    /** The step's own command, which also stands for the step as a whole. */
    static final int FIRST_COMMAND = 0;

    /** From the lowest bit up, as in usage.h. */
    private static final List<Limit> REACHED_BITS = List.of(Limit.PROCESSES, Limit.FILE_BYTES, Limit.CPU_SECONDS);

    private static final int HEADER_BYTES = 9;
    private static final int PEER_BYTES = 6;
    private static final int MAX_REPORT_BYTES = 64 * 1024;

    private static final byte ORDER_PLAN = 1;
    private static final byte ORDER_TERMINATE = 2;
    private static final byte ORDER_INPUT = 3;
    private static final byte ORDER_RESIZE = 4;
    private static final byte ORDER_RUN = 6;
    private static final byte ORDER_END_INPUT = 7;
    private static final byte ORDER_KILL = 9;
    private static final byte ORDER_LISTEN = 10;
    private static final byte ORDER_ANSWER = 11;
    private static final byte ORDER_JOIN = 12;
    private static final byte ORDER_KEY = 13;

    private static final byte REPORT_FAILED = 1;
    private static final byte REPORT_STARTED = 2;
    private static final byte REPORT_STDOUT = 3;
    private static final byte REPORT_STDERR = 4;
    private static final byte REPORT_EXITED = 5;
    private static final byte REPORT_SIGNALLED = 6;
    private static final byte REPORT_CALLS = 7;
    private static final byte REPORT_TYPED = 8;
    private static final byte REPORT_BREACH = 9;
    private static final byte REPORT_LOOKUP = 10;
    private static final byte REPORT_USAGE = 11;
    private static final byte REPORT_CUT_SHORT = 12;

    private static final List<TraceMode> TRACE_MODES = List.of(TraceMode.OFF, TraceMode.OPENS, TraceMode.FULL);
    private static final List<Access> PROBES = List.of(Access.READ, Access.WRITE);

    private static final int NODE_BIND = 1;
    private static final int NODE_FILESYSTEM = 2;
    private static final int NODE_FILE = 3;
    private static final int NODE_LINK = 4;
    private static final int NODE_FOLDER = 5;
    private static final int NODE_PUBLIC_TREE = 6;

    private static final int NO_HOLDER = -1;

    private ByteBuffer frame = ByteBuffer.allocate(4096).position(HEADER_BYTES);

    private HelperProtocol() {}

    static byte[] plan(
            Step step, MountLayout layout, Optional<StepCgroup> cgroup, Duration grace, @Nullable AccessProbe probe) {
        HelperProtocol out = new HelperProtocol();
        out.account(step.account());
        out.u32(step.serviceUid().orElse(-1));
        out.u64(
                cgroup.filter(StepCgroup::countsProcesses).isPresent()
                        ? 0
                        : step.limits().processes());
        out.u64(step.limits().fileBytes());
        out.u64(step.limits().cpuSeconds());
        out.string(cgroup.map(own -> own.folder().toString()).orElse(""));
        out.u32(grace.toMillis());
        out.u32(TRACE_MODES.indexOf(probe == null ? step.trace() : TraceMode.FULL));
        out.u32(probe == null ? 0 : PROBES.indexOf(probe.access()) + 1);
        out.string(probe == null ? "" : probe.path().toString());
        out.string(step.egress().folder());
        out.string(step.egress().greeting());
        CheckedPath cwd = layout.cwd();

        out.string(cwd == null ? "" : cwd.realPath().toString());
        out.identity(cwd);
        out.guards(layout.guards());
        out.u32(step.hostNetwork() ? 1 : 0);
        out.nodes(layout.nodes());
        return out.frame(ORDER_PLAN);
    }

    static byte[] run(int command, Invocation invocation, @Nullable StepInput input) {
        HelperProtocol out = new HelperProtocol();
        out.strings(invocation.command());
        out.strings(invocation.env().entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList());
        out.string(invocation.cwd().toString());
        out.u32(invocation.needsCwd() ? 1 : 0);
        out.window(input == null ? null : input.size());
        out.bytes(input == null ? invocation.stdin() : new byte[0]);
        out.u32(input == null ? 0 : 1);
        return out.frame(command == FIRST_COMMAND ? ORDER_RUN : ORDER_JOIN, command);
    }

    static byte[] listen(InetSocketAddress address) {
        HelperProtocol out = new HelperProtocol();
        out.room(PEER_BYTES).put(address.getAddress().getAddress()).putShort((short) address.getPort());
        return out.frame(ORDER_LISTEN);
    }

    static byte[] answer(Report.Lookup lookup, byte[] response) {
        HelperProtocol out = new HelperProtocol();
        out.room(PEER_BYTES + response.length).put(lookup.peer()).put(response);
        return out.frame(ORDER_ANSWER);
    }

    static byte[] endInput(int command) {
        return new HelperProtocol().frame(ORDER_END_INPUT, command);
    }

    static byte[] kill() {
        return new HelperProtocol().frame(ORDER_KILL);
    }

    static byte[] terminate(int command) {
        return new HelperProtocol().frame(ORDER_TERMINATE, command);
    }

    static byte[] input(int command, byte[] typed, boolean isKey) {
        HelperProtocol out = new HelperProtocol();
        out.room(typed.length).put(typed);
        return out.frame(isKey ? ORDER_KEY : ORDER_INPUT, command);
    }

    static byte[] resize(int command, WindowSize size) {
        HelperProtocol out = new HelperProtocol();
        out.window(size);
        return out.frame(ORDER_RESIZE, command);
    }

    /** Waits for the next report. Anything but a well-formed one is an IOException. */
    static Report.About read(InputStream reports) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(readFully(reports, HEADER_BYTES));
        byte type = header.get();
        int command = header.getInt();
        int length = header.getInt();
        if (length < 0 || length > MAX_REPORT_BYTES) {
            throw new IOException("a report claims " + Integer.toUnsignedString(length) + " bytes");
        }
        return new Report.About(command, report(type, readFully(reports, length)));
    }

    private static Report report(byte type, byte[] body) throws IOException {
        return switch (type) {
            case REPORT_FAILED -> failure(body);
            case REPORT_STARTED -> new Report.Started(body.length > 0 && body[0] != 0);
            case REPORT_STDOUT -> new Report.Output(StandardStream.STDOUT, body);
            case REPORT_STDERR -> new Report.Output(StandardStream.STDERR, body);
            case REPORT_EXITED -> new Report.Ended(new Exit.Exited(onlyByte(body)));
            case REPORT_SIGNALLED -> new Report.Ended(new Exit.Signalled(onlyByte(body)));
            case REPORT_CALLS -> new Report.Calls(FailedCallReader.read(body));
            case REPORT_TYPED -> new Report.Typed(onlyNumber(body));
            case REPORT_BREACH -> new Report.Breach(onlyNumber(body));
            case REPORT_LOOKUP -> lookup(body);
            case REPORT_USAGE -> used(body);
            case REPORT_CUT_SHORT -> new Report.CutShort();
            default -> throw new IOException("a report has the unknown type " + type);
        };
    }

    private static byte[] readFully(InputStream reports, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (reports.readNBytes(bytes, 0, length) < length) {
            throw new EOFException("its reports stopped short");
        }
        return bytes;
    }

    private static Report failure(byte[] body) throws IOException {
        String[] fields = new String(body, UTF_8).split("\0", -1);
        if (fields.length != 5) {
            throw new IOException("a failure report has " + fields.length + " fields");
        }
        return new Report.Failed(fields[0], fields[1], fields[2], fields[3], fields[4]);
    }

    private static Report lookup(byte[] body) throws IOException {
        if (body.length < PEER_BYTES) {
            throw new IOException("a report of a lookup has " + body.length + " bytes");
        }
        return new Report.Lookup(Arrays.copyOf(body, PEER_BYTES), Arrays.copyOfRange(body, PEER_BYTES, body.length));
    }

    private static Report used(byte[] body) throws IOException {
        if (body.length <= 3 * Long.BYTES) {
            throw new IOException("a report of usage has " + body.length + " bytes");
        }
        ByteBuffer in = ByteBuffer.wrap(body);
        Usage usage = new Usage(in.getLong() / 1000, in.getLong() / 1000, in.getLong());
        int bits = in.get();
        Set<Limit> reached = REACHED_BITS.stream()
                .filter(limit -> (bits & (1 << REACHED_BITS.indexOf(limit))) != 0)
                .collect(Collectors.toSet());
        Optional<String> filled = Optional.of(UTF_8.decode(in).toString()).filter(folder -> !folder.isEmpty());
        return new Report.Used(new Consumption(usage, Optional.empty(), reached, filled));
    }

    private static int onlyByte(byte[] body) throws IOException {
        if (body.length != 1) {
            throw new IOException("an exit report has " + body.length + " bytes");
        }
        return Byte.toUnsignedInt(body[0]);
    }

    private static int onlyNumber(byte[] body) throws IOException {
        if (body.length != Integer.BYTES) {
            throw new IOException("a report of one number has " + body.length + " bytes");
        }
        return ByteBuffer.wrap(body).getInt();
    }

    private void window(@Nullable WindowSize size) {
        u32(size == null ? 0 : size.columns());
        u32(size == null ? 0 : size.rows());
    }

    private void account(UnixAccount account) {
        u32(account.uid());
        u32(account.gid());
        u32(account.groups().size());
        account.groups().forEach(this::u32);
    }

    @SuppressWarnings("EnumOrdinal")
    private void guards(List<Guard> guards) {
        u32(guards.size());
        for (Guard guard : guards) {
            u32(guard.kind().ordinal());
            u32(guard.mayVanish() ? 1 : 0);
            string(guard.path().toString());
        }
    }

    /** A node names its holder by that one's place in the list. */
    private void nodes(List<MountLayout.Node> nodes) {
        Map<AbsolutePath, Integer> places = new HashMap<>();
        u32(nodes.size());
        for (MountLayout.Node node : nodes) {
            node(node, node.holder() == null ? NO_HOLDER : Objects.requireNonNull(places.get(node.holder())));
            places.put(node.target(), places.size());
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private void node(MountLayout.Node node, int holder) {
        MountContent content = node.content();
        if (content instanceof MountContent.Bind bind) {
            nodeHead(
                    bind.isPublic() ? NODE_PUBLIC_TREE : NODE_BIND,
                    node,
                    holder,
                    bind.source().realPath().toString(),
                    List.of());
        } else if (content instanceof MountContent.Filesystem filesystem) {
            List<String> options = new ArrayList<>();
            filesystem.options().forEach((key, value) -> options.addAll(List.of(key, value)));
            nodeHead(NODE_FILESYSTEM, node, holder, filesystem.type(), options);
        } else if (content instanceof MountContent.Link link) {
            nodeHead(NODE_LINK, node, holder, link.text(), List.of());
        } else {
            nodeHead(content instanceof MountContent.File ? NODE_FILE : NODE_FOLDER, node, holder, "", List.of());
        }
        u32(content instanceof MountContent.File file ? file.mode() : 0);
        bytes(content instanceof MountContent.File file ? file.bytes() : new byte[0]);
        u32(node.origin().ordinal());
    }

    private void nodeHead(int kind, MountLayout.Node node, int holder, String source, List<String> options) {
        u32(kind);
        string(node.target().toString());
        u32(holder);
        identity(node.content() instanceof MountContent.Bind bind ? bind.source() : null);
        identity(node.covered());
        u64(node.rights().mountAttributes());
        u64(node.rights().landlockRights());
        string(source);
        strings(options);
    }

    private void identity(@Nullable CheckedPath checked) {
        u64(checked == null ? 0 : checked.device());
        u64(checked == null ? 0 : checked.inode());
    }

    private void u32(long value) {
        room(Integer.BYTES).putInt((int) value);
    }

    private void u64(long value) {
        room(Long.BYTES).putLong(value);
    }

    private void bytes(byte[] bytes) {
        u32(bytes.length);
        room(bytes.length).put(bytes);
    }

    private void string(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("a NUL cannot be sent to the helper");
        }
        byte[] bytes = text.getBytes(UTF_8);
        room(bytes.length + 1).put(bytes).put((byte) 0);
    }

    private void strings(List<String> texts) {
        u32(texts.size());
        texts.forEach(this::string);
    }

    private ByteBuffer room(int bytes) {
        if (frame.remaining() < bytes) {
            frame = ByteBuffer.allocate(2 * frame.position() + bytes).put(frame.flip());
        }
        return frame;
    }

    private byte[] frame(byte type) {
        return frame(type, FIRST_COMMAND);
    }

    private byte[] frame(byte type, int command) {
        frame.put(0, type).putInt(1, command).putInt(1 + Integer.BYTES, frame.position() - HEADER_BYTES);
        return Arrays.copyOf(frame.array(), frame.position());
    }
}
