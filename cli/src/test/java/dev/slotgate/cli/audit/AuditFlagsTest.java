package dev.slotgate.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.cli.SlotgateCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class AuditFlagsTest {
    private final StringWriter printed = new StringWriter();

    @ParameterizedTest
    @CsvSource({
        "90s,2026-03-10T11:58:30Z",
        "2h,2026-03-10T10:00:00Z",
        "1H 30m,2026-03-10T10:30:00Z",
        "1w2d,2026-03-01T12:00:00Z",
        "99999d,1970-01-01T00:00:00Z",
        "2026-03-01,2026-02-28T22:00:00Z",
        "2026-03-01 08:30,2026-03-01T06:30:00Z",
        "2026-03-01t08:30:15.250z,2026-03-01T08:30:15.250Z",
        "2026-03-01T08:30:00-05:00,2026-03-01T13:30:00Z",
        "2026-03-01 08:30:00 +0100,2026-03-01T07:30:00Z"
    })
    void sinceTakesAgesDatesAndTimes(String written, Instant meant) {
        Clock clock = Clock.fixed(Instant.parse("2026-03-10T12:00:00Z"), ZoneOffset.ofHours(2));

        assertThat(new Since(clock).convert(written)).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource({
        "denials --since soon,soon",
        "denials --since 2,is not an age",
        "replay --since 2026-02-30,2026-02-30",
        "replay --since 99999999999999999999w,is not an age",
        "requests --label nameless,KEY=VALUE",
        "requests --status done,SUCCEEDED",
        "trace,ID",
        "what-if,--policy",
        "what-if --policy no-such-policy.yaml,no-such-policy.yaml",
        "rebuild --url localhost:8080,is not a URL"
    })
    void mistakeIsAUsageErrorThatNamesIt(String words, String named) {
        assertThat(audit(words)).isEqualTo(2);
        assertThat(printed.toString()).contains(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"denials", "requests", "trace", "replay", "rebuild", "what-if"})
    void helpHasAnExample(String command) {
        assertThat(audit(command + " --help")).isZero();
        assertThat(printed.toString()).containsSubsequence("Example:", "slotgate audit " + command);
    }

    @Test
    void filtersReachTheQueryEncoded() {
        DenialsCommand denials = CommandLine.populateCommand(
                new DenialsCommand(), "--path", "/a b&c+%", "--since", "2026-03-01T00:00Z", "--noise");
        RequestsCommand requests =
                CommandLine.populateCommand(new RequestsCommand(), "--label", "a=1", "--label", "a=2");

        assertThat(denials.search().target())
                .isEqualTo("denials?path=%2Fa%20b%26c%2B%25&since=2026-03-01T00%3A00%3A00Z&noise=true");
        assertThat(requests.search().target()).isEqualTo("requests?label=a%3D1&label=a%3D2");
    }

    private int audit(String words) {
        String[] args = ("audit " + words).split(" ", -1);
        PrintWriter writer = new PrintWriter(printed, true);
        return SlotgateCommand.commandLine(args).setOut(writer).setErr(writer).execute(args);
    }
}
