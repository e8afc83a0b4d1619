package dev.heddle.it.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test that takes a {@code Device} on a fresh one of each name in {@code heddle.test.devices}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag("device")
@ParameterizedTest(name = "{0}")
@MethodSource("dev.heddle.it.support.Devices#open")
public @interface OnEveryDevice {}
