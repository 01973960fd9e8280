package dev.slotgate.e2e.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives a class's tests a {@link Scenario} parameter on the one instance that all such classes share. A test may change
 * the policy, which is put back after it. The denials that the tests expected are looked up after the last of them.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SharedInstance.class)
public @interface OnSharedInstance {}
