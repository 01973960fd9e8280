package dev.slotgate.hostagent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Notice;
import dev.slotgate.events.OutputFile;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Topic;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrimmingTest {
    private final Subject subject = Subject.unreadable("r1", "");
    private final Denial denial =
            subject.denial(Stage.RUNTIME, Instant.EPOCH, Refusal.of(Code.NO_GRANT, "m".repeat(9000), "f".repeat(9000)));

    @Test
    void aResultThatFitsIsLeftAlone() {
        Result result =
                subject.result(Status.SUCCEEDED).setStdout("x".repeat(131_072)).build();

        assertThat(Trimming.fit(result)).isSameAs(result);
    }

    @Test
    void outputsLoseTheirTextBeforeAnyIsLeftOutAndANoticeSaysSo() {
        OutputFile file = new OutputFile("a.txt", 65_536L, "00", "x".repeat(65_536));

        Result fitted = Trimming.fit(subject.result(Status.SUCCEEDED)
                .setStdout("kept")
                .setOutputs(Collections.nCopies(40, file))
                .build());

        assertThat(fitted.getOutputs()).hasSize(40).startsWith(file);
        assertThat(fitted.getStdout()).isEqualTo("kept");
        assertThat(fitted.getNotices()).extracting(Notice::getCode).containsExactly("RESULT_TRIMMED");
    }

    @Test
    void aResultThatIsLargeEverywhereFits() {
        Result fitted = Trimming.fit(subject.result(Status.FAILED)
                .setStdout("\\xff".repeat(131_072) + "END")
                .setStderr("\\xff".repeat(131_072))
                .setDenials(Collections.nCopies(100, denial))
                .build());

        assertThat(Codec.encode(fitted).length).isLessThan(Topic.MAX_EVENT_BYTES);
        assertThat(fitted.getStdout()).endsWith("END");
    }

    @Test
    void batchesKeepEveryDenial() {
        List<List<Denial>> batches = Trimming.batches(Collections.nCopies(100, denial));

        assertThat(batches).hasSize(3);
        assertThat(batches.stream().mapToInt(List::size).sum()).isEqualTo(100);
    }
}
