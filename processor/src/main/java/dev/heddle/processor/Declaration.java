package dev.heddle.processor;

import dev.heddle.processor.frontend.FrontEnd;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.signature.Parameter;
import dev.heddle.processor.signature.Signature;
import dev.heddle.runtime.format.ComponentAxis;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.format.KernelFacts;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * All that a kernel's files are made of. It holds none of javac's objects, so any thread may compile it, and equal ones
 * give equal files.
 *
 * @param kernel as the front end lowered it
 * @param coordinates the names of the results that say where an element goes
 * @param methods the lines of those that went into it
 */
record Declaration(
        Kernel kernel,
        String stem,
        String fingerprint,
        Kind kind,
        List<KernelDescriptor.Scalar> scalars,
        List<Result> outputs,
        List<String> coordinates,
        Optional<ComponentAxis> components,
        List<Integer> along,
        List<Integer> margins,
        boolean hasState,
        List<KernelDescriptor.Source> sources,
        List<KernelFacts.Method> methods) {
    /** One primitive of an output's cell, and the position of any array that it replaces in the next step. */
    record Result(String name, ElementType type, OptionalInt state) {}

    static Declaration of(Signature signature, FrontEnd.Lowered lowered) {
        return new Declaration(
                lowered.kernel(),
                signature.stem(),
                signature.fingerprint(),
                signature.kind(),
                signature.parameters(Parameter.Uniform.class).stream()
                        .flatMap(uniform -> uniform.type().leaves().stream()
                                .map(leaf -> new KernelDescriptor.Scalar(
                                        leaf.name(uniform.name()),
                                        Descriptors.type(leaf.type()),
                                        uniform.step(),
                                        uniform.carry())))
                        .toList(),
                signature.output().leaves().stream()
                        .map(leaf -> new Result(
                                leaf.path().isEmpty() ? "out" : String.join(".", leaf.path()),
                                Descriptors.type(leaf.type()),
                                signature.stateOf(leaf)))
                        .toList(),
                signature.coordinates(),
                signature.components(),
                signature.along(),
                signature.margins(),
                signature.hasState(),
                Stamps.sources(lowered.used()),
                lowered.methods());
    }
}
