package dev.heddle.it.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Runs a test that opens {@link Cpus} of its own, if {@code cpu} is among the devices under test. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag("device")
@Test
@EnabledIf("dev.heddle.it.support.Devices#includeCpu")
public @interface OnTheCpu {}
