package dev.heddle.runtime.driver;

/** What {@link CommandQueue#launch} takes, with arguments that nobody changes. */
public record KernelLaunch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments) {
    @SuppressWarnings("ReferenceEquality") // A loaded kernel has one object for each entry point.
    public boolean hasFunctionOf(KernelLaunch other) {
        return point == other.point;
    }

    public boolean repeats(KernelLaunch other) {
        return hasFunctionOf(other)
                && arguments.areSameAs(other.arguments)
                && blocks.equals(other.blocks)
                && threads.equals(other.threads);
    }
}
