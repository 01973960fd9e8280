package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.calls.Target;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReportParsingTest {
    private static final byte CALLS = 7;
    private static final String RENAME = "\0\0\0\3" + "\0\0\0\7" + "\13" + "EACCES\0" + "/bin/mv\0"
            + "\1" + "a\0" + "/w/a\0" + "\6" + "\0\0\0\0" + "\1"
            + "\2" + "/w\0" + "\0\0\0\5" + "\0\0\0\6" + "\0\0\1\300" + "\1"
            + "\1" + "\3" + "\2" + "\377b";
    private static final String CONNECT =
            "\0\0\0\1" + "\0\0\0\7" + "\23" + "EPERM\0" + "\0" + "\2" + "::1\0" + "\0\0\0\120" + "\1" + "\0";

    @Test
    void readsEachKindOfTarget() throws IOException {
        Barrier barrier = new Barrier(new BlockedAt("/w", 5L, 6L, "0700"), true);
        Target file = new Target.File("a", EvidenceTest.raw(Path.of("/w/a")), Need.REMOVE, 0, true, barrier);
        assertThat(read(frame(bytes(RENAME + CONNECT))))
                .isEqualTo(new Report.Calls(Map.of(
                        7,
                        List.of(
                                new FailedCall(
                                        Operation.RENAME,
                                        "EACCES",
                                        "/bin/mv",
                                        file,
                                        new Target.AbstractSocket("\\xffb"),
                                        3),
                                new FailedCall(
                                        Operation.CONNECT,
                                        "EPERM",
                                        "",
                                        new Target.Address("::1", 80, true),
                                        null,
                                        1)))));
    }

    @Test
    void aCallThatIsCutAnywhereIsAnError() {
        for (int length = 1; length < RENAME.length(); length++) {
            byte[] frame = frame(Arrays.copyOf(bytes(RENAME), length));
            assertThatIOException().isThrownBy(() -> read(frame));
        }
    }

    @Test
    void damagedFramesGiveAnIoExceptionOrUsableCalls() {
        Random random = new Random(20_260_101);
        int rounds = 50_000;
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            byte[] frame = frame(bytes(RENAME + CONNECT));
            for (int damage = random.nextInt(4); damage >= 0; damage--) {
                frame[random.nextInt(frame.length)] = (byte) random.nextInt(random.nextBoolean() ? 8 : 256);
            }
            try {
                if (read(frame) instanceof Report.Calls report) {
                    report.byCommand().values().forEach(calls -> calls.forEach(ReportParsingTest::assertUsable));
                }
            } catch (IOException e) {
                refused++;
            }
        }
        assertThat(refused).isStrictlyBetween(0, rounds);
    }

    private static void assertUsable(FailedCall call) {
        assertThat(call.count()).isPositive();
        if (call.target() instanceof Target.File file) {
            assertThat(file.missing()).isBetween(0, file.resolved().absolute().depth());
        }
    }

    private static Report read(byte[] frame) throws IOException {
        return HelperProtocol.read(new ByteArrayInputStream(frame)).report();
    }

    private static byte[] frame(byte[] body) {
        return ByteBuffer.allocate(9 + body.length)
                .put(CALLS)
                .putInt(0)
                .putInt(body.length)
                .put(body)
                .array();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
