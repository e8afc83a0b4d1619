package dev.heddle.processor.ir;

import java.util.List;

/**
 * What the passes make of a kernel, and what every back end starts from. All forms share the kernel's parameters.
 *
 * @param written the kernel as the front end lowered it, for the reference device
 * @param simplified the written body in normal form, before any read is proven safe or dropped. No back end uses it.
 * @param general the kernel optimised, operator included. It has no taps, so it needs nothing from a schedule.
 * @param guarded the general body with every read that can be a {@link Tap} made one
 * @param interior the guarded body without its {@link Stmt.CheckTap}s, and with selects for branches where that is safe
 *     and cheap. Right for elements whose taps cross no {@code THROW} edge and touch no empty array.
 * @param taps the distinct taps of both bodies, in order of first use
 * @param failures every failure of any form; a failure's number is its position here
 */
public record KernelForms(
        Kernel written,
        Body simplified,
        Kernel general,
        Body guarded,
        Body interior,
        List<Tap> taps,
        List<Failure> failures) {}
