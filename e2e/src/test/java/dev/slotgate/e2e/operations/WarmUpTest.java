package dev.slotgate.e2e.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import java.nio.file.Path;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    @Test
    void aNewInstanceShowsNoTraceOfItsRehearsal() {
        try (Site site = new Site()) {
            SortedMap<Path, Tree.Entry> before = site.snapshot();
            try (Instance instance = Instance.start(site, up -> up.env("SLOTGATE_WARM_UP", true))) {
                assertThat(site.snapshot()).isEqualTo(before);
                assertThat(instance.cli("audit", "requests", "--json")
                                .run()
                                .orFail()
                                .stdout())
                        .isEmpty();
                assertThat(instance.process().log()).doesNotContain("rehearsal", "WARN", "ERROR");
                assertThat(instance.metrics().lines().filter(line -> line.startsWith("slotgate_")))
                        .isNotEmpty()
                        .allMatch(line -> line.matches(".* 0(\\.0)?"));
            }
        }
    }
}
