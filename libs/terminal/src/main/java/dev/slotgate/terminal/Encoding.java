package dev.slotgate.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A message as bytes: a letter for its type, then its fields. Numbers are big-endian, and bytes follow their count. */
final class Encoding {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private Encoding(char type) {
        out.write(type);
    }

    static byte[] encode(Message message) {
        return fields(message).out.toByteArray();
    }

    private static Encoding fields(Message message) {
        if (message instanceof Message.ListLaunches) {
            return new Encoding('l');
        } else if (message instanceof Message.Keys keys) {
            return new Encoding('k').text(keys.id()).bytes(keys.bytes()).texts(keys.keys());
        } else if (message instanceof Message.Capture capture) {
            return new Encoding('c').text(capture.id()).flag(capture.scrollback());
        } else if (message instanceof Message.Pipe pipe) {
            return new Encoding('p').text(pipe.id());
        } else if (message instanceof Message.EndInput) {
            return new Encoding('e');
        } else if (message instanceof Message.Printed printed) {
            return new Encoding('P').flag(printed.onStderr()).bytes(printed.bytes());
        } else if (message instanceof Message.Attach attach) {
            WindowSize size = attach.size();
            Encoding head = new Encoding('a').text(attach.id()).optional(attach.host());
            return (size == null ? head.flag(false) : head.flag(true).size(size)).flag(attach.upcoming());
        } else if (message instanceof Message.Input input) {
            return new Encoding('i').bytes(input.bytes());
        } else if (message instanceof Message.Resize resize) {
            return new Encoding('r').size(resize.size());
        } else if (message instanceof Message.Done) {
            return new Encoding('D');
        } else if (message instanceof Message.Failure failure) {
            return new Encoding('F').text(failure.reason());
        } else if (message instanceof Message.Running running) {
            return new Encoding('R')
                    .text(running.id())
                    .optional(running.user())
                    .text(running.account())
                    .texts(running.command())
                    .time(running.started())
                    .flag(running.terminal())
                    .text(running.host())
                    .optional(running.cwd())
                    .optional(running.within())
                    .pairs(running.labels());
        } else if (message instanceof Message.Captured captured) {
            return new Encoding('C').text(captured.text());
        } else if (message instanceof Message.Attached) {
            return new Encoding('A');
        } else if (message instanceof Message.Output output) {
            return new Encoding('O').text(output.text()).flag(output.alternate());
        } else if (message instanceof Message.Notice notice) {
            return new Encoding('N').text(notice.text());
        }
        Message.Ended ended = (Message.Ended) message;
        return new Encoding('E').text(ended.status()).number(ended.exitCode()).optional(ended.message());
    }

    static Message decode(ByteBuffer in) throws IOException {
        try {
            byte type = in.get();
            return switch (type) {
                case 'l' -> new Message.ListLaunches();
                case 'k' -> new Message.Keys(readText(in), readBytes(in), readTexts(in));
                case 'c' -> new Message.Capture(readText(in), readFlag(in));
                case 'p' -> new Message.Pipe(readText(in));
                case 'e' -> new Message.EndInput();
                case 'P' -> new Message.Printed(readFlag(in), readBytes(in));
                case 'a' ->
                    new Message.Attach(
                            readText(in), readOptional(in), readFlag(in) ? readSize(in) : null, readFlag(in));
                case 'i' -> new Message.Input(readBytes(in));
                case 'r' -> new Message.Resize(readSize(in));
                case 'D' -> new Message.Done();
                case 'F' -> new Message.Failure(readText(in));
                case 'R' ->
                    new Message.Running(
                            readText(in),
                            readOptional(in),
                            readText(in),
                            readTexts(in),
                            Instant.ofEpochMilli(in.getLong()),
                            readFlag(in),
                            readText(in),
                            readOptional(in),
                            readOptional(in),
                            readPairs(in));
                case 'C' -> new Message.Captured(readText(in));
                case 'A' -> new Message.Attached();
                case 'O' -> new Message.Output(readText(in), readFlag(in));
                case 'N' -> new Message.Notice(readText(in));
                case 'E' -> new Message.Ended(readText(in), in.getInt(), readOptional(in));
                default ->
                    throw new IOException("a message has the unknown type " + type + ": do the versions differ?");
            };
        } catch (BufferUnderflowException e) {
            throw new IOException("a message stops short", e);
        }
    }

    private Encoding flag(boolean value) {
        out.write(value ? 1 : 0);
        return this;
    }

    private Encoding number(int value) {
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
        return this;
    }

    private Encoding time(Instant time) {
        out.writeBytes(
                ByteBuffer.allocate(Long.BYTES).putLong(time.toEpochMilli()).array());
        return this;
    }

    private Encoding size(WindowSize size) {
        return number(size.columns()).number(size.rows());
    }

    private Encoding bytes(byte[] bytes) {
        number(bytes.length).out.writeBytes(bytes);
        return this;
    }

    private Encoding text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    private Encoding optional(@Nullable String text) {
        return text == null ? flag(false) : flag(true).text(text);
    }

    private Encoding texts(List<String> texts) {
        number(texts.size());
        texts.forEach(this::text);
        return this;
    }

    private Encoding pairs(Map<String, String> pairs) {
        number(pairs.size());
        pairs.forEach((name, value) -> text(name).text(value));
        return this;
    }

    private static Map<String, String> readPairs(ByteBuffer in) {
        Map<String, String> pairs = new TreeMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            pairs.put(readText(in), readText(in));
        }
        return pairs;
    }

    private static boolean readFlag(ByteBuffer in) {
        return in.get() != 0;
    }

    private static WindowSize readSize(ByteBuffer in) {
        return new WindowSize(in.getInt(), in.getInt());
    }

    private static byte[] readBytes(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static String readText(ByteBuffer in) {
        return new String(readBytes(in), UTF_8);
    }

    private static @Nullable String readOptional(ByteBuffer in) {
        return readFlag(in) ? readText(in) : null;
    }

    private static List<String> readTexts(ByteBuffer in) {
        List<String> texts = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            texts.add(readText(in));
        }
        return texts;
    }
}
