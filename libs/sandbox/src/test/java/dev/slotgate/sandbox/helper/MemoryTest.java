package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.TraceMode;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MemoryTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    @ParameterizedTest
    @EnumSource(names = {"FULL", "OPENS"})
    void tracedStepIsTheKernelsFirstChoiceToKillAndCannotChangeThat(TraceMode trace) throws Exception {
        assertThat(host.sh(
                                "ln -s /proc/self/oom_adj /tmp/l; echo 0 > /tmp/l; echo 0 > /proc/self/oom_score_adj; cat /proc/self/oom_score_adj")
                        .trace(trace)
                        .succeed())
                .isEqualTo("1000\n");
    }

    @ParameterizedTest
    @EnumSource(TraceMode.class)
    void coreLimitStaysAtOneEvenIfTheStepAsksForZero(TraceMode trace) throws Exception {
        String script =
                "set -e; ulimit -c 0; awk '/core/ {print $5, $6}' /proc/self/limits; cat /proc/self/coredump_filter";

        assertThat(host.sh(script).trace(trace).succeed()).isEqualTo("1 1\n00000000\n");
    }
}
