package dev.slotgate.e2e.testhost;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks tests that change cgroups, accounts or units, and so run only in a throwaway guest. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
        named = "slotgate.testHost",
        matches = "true",
        disabledReason = "it needs a virtual machine with systemd and cgroup v2: sudo e2e/vm/run")
@interface OnTestHost {}
