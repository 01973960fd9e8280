package dev.slotgate.launcher.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts a terminal's output into whole characters and sequences, however it arrives, in bounded memory. Images and
 * other control strings, and malformed or overlong sequences, are left out.
 */
final class Parser {
    private static final int ESC = 0x1b;
    private static final int BELL = 0x07;
    private static final int CANCEL = 0x18;
    private static final int SUBSTITUTE = 0x1a;
    private static final int LONGEST = 256;
    private static final Pattern BODY = Pattern.compile("([<-?]?)([0-;]*)([ -/]*)");

    interface Listener {
        void print(int codePoint);

        void control(char code);

        /** An escape sequence, less its ESC. */
        void escape(String body);

        void sequence(Sequence sequence);

        /** An operating system command, such as a title or a query of a colour. */
        void command(String body, String terminator);
    }

    private enum State {
        TEXT,
        ESCAPE,
        SEQUENCE,
        COMMAND,
        STRING
    }

    private final CharsetDecoder decoder = UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    private final StringBuilder body = new StringBuilder();
    private final Listener listener;
    private ByteBuffer undecoded = ByteBuffer.allocate(0);
    private State state = State.TEXT;

    Parser(Listener listener) {
        this.listener = listener;
    }

    void feed(byte[] bytes) {
        ByteBuffer in = ByteBuffer.allocate(undecoded.remaining() + bytes.length);
        in.put(undecoded).put(bytes).flip();
        CharBuffer text = CharBuffer.allocate(in.remaining());
        decoder.decode(in, text, false);
        undecoded = in;
        text.flip().codePoints().forEachOrdered(this::next);
    }

    private void next(int c) {
        if (state == State.COMMAND && (c == ESC || c == BELL) && body.length() <= LONGEST) {
            listener.command(body.toString(), c == BELL ? "\007" : "\033\\");
        }
        if (c == ESC) {
            begin(State.ESCAPE);
        } else if (c == CANCEL || c == SUBSTITUTE) {
            begin(State.TEXT);
        } else if (state == State.STRING || state == State.COMMAND) {
            state = c == BELL ? State.TEXT : state;
            if (body.length() <= LONGEST) {
                body.appendCodePoint(c);
            }
        } else if (Character.isISOControl(c)) {
            listener.control((char) c);
        } else if (state == State.TEXT || c > '~') {
            state = State.TEXT;
            listener.print(c);
        } else if (c < (state == State.ESCAPE ? '0' : '@')) {
            if (body.length() <= LONGEST) {
                body.append((char) c);
            }
        } else if (state == State.ESCAPE) {
            endEscape((char) c);
        } else {
            endSequence((char) c);
        }
    }

    private void begin(State next) {
        state = next;
        body.setLength(0);
    }

    private void endEscape(char last) {
        if (body.isEmpty() && last == '[') {
            begin(State.SEQUENCE);
        } else if (body.isEmpty() && "]PX^_".indexOf(last) >= 0) {
            begin(last == ']' ? State.COMMAND : State.STRING);
        } else {
            state = State.TEXT;
            listener.escape(body.toString() + last);
        }
    }

    private void endSequence(char last) {
        state = State.TEXT;
        Matcher parts = BODY.matcher(body);
        if (body.length() <= LONGEST && parts.matches()) {
            listener.sequence(new Sequence(parts.group(1), parts.group(2), parts.group(3), last));
        }
    }
}
