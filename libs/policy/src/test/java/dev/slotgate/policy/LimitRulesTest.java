package dev.slotgate.policy;

import static dev.slotgate.policy.Fixtures.alice;
import static dev.slotgate.policy.Fixtures.approved;
import static dev.slotgate.policy.Fixtures.policy;
import static dev.slotgate.policy.Fixtures.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.events.Limits;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Limit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitRulesTest {
    private final Policy policy = policy("limits: {default: {cpus: 0.5}, max: {cpus: 2, memoryBytes: 2097152}}");

    @Test
    void aLimitThatIsLeftOutGetsItsDefaultOrElseItsMax() {
        assertThat(Limit.spell(approved(alice(), policy).getPolicyLimits())).isEqualTo("memoryBytes=2097152 cpus=0.5");
        assertThat(Limit.spell(approved(withCpus(2), policy).getPolicyLimits())).isEqualTo("memoryBytes=2097152");
    }

    @Test
    void aMaxAboveTheUsualValueDoesNotRaiseIt() {
        assertThat(approved(alice(), policy("limits: {max: {processes: 9000}}")).getPolicyLimits())
                .isNull();
    }

    @Test
    void aLimitAboveItsMaxIsRefused() {
        assertThat(refused(withCpus(2.01), policy, Code.LIMIT_NOT_ALLOWED).fix())
                .contains("limits.cpus to 2 or less");
    }

    @Test
    void theHashFollowsTheMeaning() {
        assertThat(policy("limits: {max: {cpus: 2.0}}"))
                .isEqualTo(policy("limits: {max: {cpus: 2}}"))
                .isNotEqualTo(policy("limits: {default: {cpus: 2}}"));
        assertThat(policy("limits: {max: {}}")).isEqualTo(policy());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{max: {memoryBytes: 2G}} | a whole number from 1048576",
                "{max: {processes: 0}} | a whole number from 1",
                "{max: {cpus: .nan}} | a number from 0.01",
                "{max: {memory: 1}} | memoryBytes",
                "{default: {cpus: 3}, max: {cpus: 2}} | above its max"
            })
    void aMistakeIsNamed(String limits, String message) {
        assertThatThrownBy(() -> policy("limits: " + limits)).cause().hasMessageContaining(message);
    }

    private static Request.Builder withCpus(double cpus) {
        return alice().setLimits(Limits.newBuilder().setCpus(cpus).build());
    }
}
