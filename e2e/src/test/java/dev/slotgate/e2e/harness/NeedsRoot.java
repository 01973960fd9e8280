package dev.slotgate.e2e.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/** Skips a test that acts as another account, unless the tests run as root. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(value = "dev.slotgate.e2e.harness.Owner#isRoot", disabledReason = NeedsRoot.REASON)
public @interface NeedsRoot {
    String REASON = "only root can act as a slot, or give a file to another account";
}
