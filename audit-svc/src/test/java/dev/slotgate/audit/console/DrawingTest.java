package dev.slotgate.audit.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.audit.store.Sighting;
import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Denial;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DrawingTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

    @Test
    void blockingFolderIsMarkedAndNotItsNamesake() {
        Denial.Builder denial =
                denial("UNIX_PERMISSIONS", "/a/ab/a").setBlockedAt(new BlockedAt("/a/ab", 0L, 5L, "0750"));

        assertThat(drawn(denial, new EnforcedGrant("/a", "read"))).containsExactly("/ a(read grant) ab[0:5 0750] a");
    }

    @Test
    void noiseSwitchIsDrawnAsTheSearchReadsIt() {
        assertThat(Address.of("/").with("noise", "TRUE").showsNoise()).isTrue();
        assertThat(Address.of("/").with("noise", "False").showsNoise()).isFalse();
        assertThat(Address.of("/").showsNoise()).isFalse();
    }

    @Test
    void blockerThatALinkLedThroughIsDrawnToo() {
        Denial.Builder denial = denial("UNIX_PERMISSIONS", "/a/b").setBlockedAt(new BlockedAt("/c", 0L, 0L, "0700"));

        assertThat(drawn(denial)).containsExactly("/ a b", "/ c[0:0 0700]");
    }

    @Test
    void restrictionBlocksAndAnUnknownCauseMarksNothing() {
        EnforcedGrant restricted = new EnforcedGrant("/a", "readOnly");

        assertThat(drawn(denial("BLOCKED", "/a/b"), restricted)).containsExactly("/ a[readOnly] b");
        assertThat(drawn(denial("UNEXPLAINED", "/a/b"), restricted)).containsExactly("/ a(readOnly) b");
    }

    @Test
    void everyDenialIsInOneBarOfTheChartWhateverTheSpan() {
        Random random = new Random(7);
        for (int span = 1; span < 500_000_000; span *= 7) {
            List<Sighting> sightings = random.longs(50, -span, span / 3 + 1)
                    .mapToObj(seconds ->
                            new Sighting(NOW.plusSeconds(seconds), seconds % 2 == 0 ? "NO_GRANT" : "BUSY", null))
                    .toList();

            Histogram chart = Histogram.of(sightings, null, null, NOW);

            assertThat(chart.width()).isLessThan(75);
            assertThat(chart.columns().stream()
                            .mapToLong(Histogram.Column::total)
                            .sum())
                    .isEqualTo(50);
            assertThat(chart.columns()).allSatisfy(column -> {
                assertThat(column.x()).isBetween(0L, chart.width() - 1);
                assertThat(sightings)
                        .filteredOn(each -> !each.time().isBefore(column.from())
                                && each.time().isBefore(column.to()))
                        .hasSize((int) column.total());
            });
        }
    }

    private static List<String> drawn(Denial.Builder denial, EnforcedGrant... grants) {
        return DrawnPath.of(denial.build(), List.of(grants)).stream()
                .map(path -> path.parts().stream().map(DrawingTest::drawn).collect(Collectors.joining(" ")))
                .toList();
    }

    private static String drawn(DrawnPath.Part part) {
        String note = part.blocks() ? "[" + part.note() + "]" : "(" + part.note() + ")";
        return part.name() + (part.note().isEmpty() ? "" : note);
    }

    private static Denial.Builder denial(String code, String path) {
        return Denial.newBuilder()
                .setId("d")
                .setRequestId("r")
                .setTime(NOW)
                .setStage(Stage.RUNTIME)
                .setCode(code)
                .setMessage("")
                .setFix("")
                .setResolvedPath(path);
    }
}
