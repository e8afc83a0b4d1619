package dev.heddle.processor.diagnostics;

import java.util.Locale;

/** The catalogue of diagnostics. Each says what is wrong and what to write instead; docs/diagnostics.md lists them. */
public enum Message {
    // The build.
    NOT_JAVAC("Heddle reads method bodies through javac's tree API, which this compiler (%s) does not offer."
            + " Compile with javac, not ecj; in Eclipse, delegate the build to Maven or Gradle."),
    BODIES_NOT_COMPILED("javac stopped before it typed any method body, as it does under -proc:only, so the launchers"
            + " have no kernels. Run the processor in the compilation that writes the class files."),
    CANNOT_WRITE("Cannot write %s: %s. Check the output directory, and that no source file has that name."),
    NO_SOURCE("Kernels have no code for %s. Write it in this module, or annotate its class with @KernelLibrary."),
    LIBRARY_MISSING(
            "The class %s has no stored code. Compile it with heddle-processor, keep META-INF/heddle when packaging,"
                    + " and compile against it before it is relocated."),
    LIBRARY_DAMAGED("The stored code of %s in %s is damaged. Build or fetch that library again."),
    LIBRARY_NEWER("The stored code of %s in %s has format %s, and this processor reads up to %s. Use a newer"
            + " heddle-processor."),
    LIBRARY_MISMATCH("%s is missing from %s, or has changed. Compile the libraries that use it again."),
    INTERNAL("Heddle failed on this kernel: %s. This is a fault in Heddle; report it with the kernel's source."),

    // Signatures.
    SEVERAL_KINDS("A method is one kind of kernel. Keep one of %s, and call it from a second method for the other."),
    KERNEL_METHOD("A kernel is a static method with a body and no type parameters. Declare it so."),
    NOT_A_KERNEL("@%s has no effect outside a kernel. Remove it, or annotate the method with @Stencil, @Sweep, @Reduce,"
            + " @Scan, @Histogram, @Scatter or @Filter."),
    INDEX_COUNT("A kernel has 1 to 4 @Index parameters, not %s. Declare one '@Index int' per axis, slowest first."),
    MISPLACED_ANNOTATION("@%s belongs on %s. Move or remove it."),
    PARAMETER_TYPE("A kernel cannot take %s. Pass primitives, enums, records of those, or arrays of rank 1 to 4 of"
            + " primitives or such records."),
    RESULT_TYPE(
            "A kernel cannot return %s. Return a primitive or a record of primitives, or an array under @Components."),
    COMPONENTS_SIGNATURE(
            "A stencil with @Components has 1 to 3 @Index parameters and returns a 1-D array of primitives. Declare it so."),
    COMPONENT_COUNT("@Components cannot have %s components. Give 1 to %s."),
    PRIVATE_RECORD("The launcher cannot name %s. Make it, and the classes around it, visible in the kernel's package."),
    COMPUTED_ACCESSOR("%s does more than return its component, so the record would change on its way to or from the"
            + " device. Give that method another name."),
    AXIS_COUNT("@%s has %s values for %s axes. Give one value, or one per axis."),
    NEGATIVE_INTERIOR("@Interior cannot leave out %s cells. Give 0 or more."),
    FILL_RANGE("The fill %s is not a value of type %s. Give one that is; a boolean takes 0 or 1."),
    FILL_ORDINAL("The fill %s goes to every component, and is no ordinal of %s. Give one from 0 to %s."),
    FILL_EXPRESSION("A fill this large is read from its source, which cannot compare strings. Name it in a constant."),
    UNUSED_FILL(
            "The fill has no effect without Edge.CONSTANT or Edge.REFLECT_ODD. Write @Boundary(value = Edge.CONSTANT, fill = %s)."),
    ONE_SIDED_WRAP("Axis %s wraps on one side only. Give it Edge.WRAP in both value and upper, or in neither."),
    ODD_TYPE("Edge.REFLECT_ODD subtracts, so it needs numbers. Use Edge.REFLECT on booleans and enums."),
    ODD_FILL(
            "Where Edge.CONSTANT meets Edge.REFLECT_ODD, 2 * fill - fill must be the fill, and for %s it is not. Give another."),
    STATE_UNMATCHED("%s. Give each component one @State array of its name, or the whole result exactly one."),
    STATE_TYPE("The state %s cannot hold the result. Declare it as %s."),
    CARRY_COUNT(
            "A sweep has one @Carry parameter, not %s. Declare one '@Carry %s', and return a record to carry more."),
    CARRY_TYPE("The carry %s gets the previous element's result. Declare it as %s."),
    OPERATOR_CHOICE("@%s needs exactly one operator. Give one Op, or else both combine and identity."),
    SCATTER_OPERATORS("@Scatter takes at most one operator. Give one Op, or else combine."),
    OPERATOR_TYPE("Op.%s does not work on %s. Use %s, or name your own operator with combine and identity."),
    COMBINE_NOT_FOUND(
            "There is no method 'static %2$s %1$s(%2$s, %2$s)'. Declare it in the kernel's class or in the record."),
    IDENTITY_NOT_FOUND("There is no 'static final %2$s %1$s' and no 'static %2$s %1$s()'."
            + " Declare one in the kernel's class or in the record."),
    ALONG("Cannot go along \"%s\". Name each index at most once, from: %s."),
    BINNED_RESULT("@%s cannot return %s. Return a record of %s and a value."),
    FILTER_SIGNATURE(
            "A filter has one @Index parameter and returns boolean. To filter a grid of several axes, reshape it."),
    COUNT_OPERATOR("A histogram that returns int counts, and takes no operator. Remove it, or return a record of a bin"
            + " and a value."),
    LAUNCHER_CLASH(
            "The launcher would have %s twice; all grids erase to one type. Rename the kernel or the component."),

    // Bodies.
    COMPONENTS_LENGTH("This array has length %s, but @Components says %s. Make the two agree."),
    OBJECT("A kernel cannot use a value of type %s. Use primitives, enums, records of those, and arrays."),
    STRING("A kernel cannot use strings. Use an enum, and keep text in the calling code."),
    BOXING("A kernel cannot box values as %s. Use the primitive type."),
    LAMBDA("Which lambda or method this is must be known at compile time, and it must take exactly these arguments."
            + " Branch around the call, or write a lambda that does."),
    EXCEPTION("A kernel cannot catch or assert. It can throw a new IllegalArgumentException, IllegalStateException,"
            + " ArithmeticException or IndexOutOfBoundsException with a constant message."),
    CONSTRUCT("A kernel cannot use %s. Write it with primitives, records, arrays, branches and loops."),
    RECURSION("%s calls itself, and kernels inline every call. Write a loop, with a local array if it needs a stack."),
    INSTANCE_METHOD("A kernel cannot call %s. Call a static method, or one written in a record or an enum."),
    LIBRARY_METHOD("A kernel cannot call %s. Use Math, the numeric methods of the primitives' classes, or a static"
            + " method of your own."),
    RANDOM("%s has state that elements cannot share. Hash the indices and a seed, or pass an array of random numbers."),
    STRICT_MATH(
            "Devices cannot give the exact bits of StrictMath.%1$s. Call Math.%1$s, which keeps a documented bound."),
    MUTABLE_STATIC(
            "%s is not final, so its value is unknown at compile time. Make it final, or pass it as a" + " parameter."),
    CONSTANT("%s has no value at compile time. Pass it as a parameter, or mend its initialiser. At %s:%s: %s"),
    NO_INITIALISER("%s is set in a static block. Initialise it where it is declared, by a static method if need be."),
    INITIALISATION_ORDER("%s is read before it is initialised. Declare it above the constants that use it."),
    INITIALISER_FAILS("The initialiser of %s throws at %s:%s. Correct it."),
    TABLE_CHANGED("The table %s may be changed at %s:%s, but kernels keep the contents it has at compile time."
            + " Use a copy there, or pass the array as a parameter."),
    ARRAY_WRITE("A kernel only reads %s. Return the new value, or write to a local array."),
    ARRAY_SIZE("The size of a local array is fixed at compile time. Give every dimension as a constant of 0 or more."),
    ARRAY_SHAPE(
            "Arrays in kernels are rectangular and own their rows. Give all dimensions, or list rows of one length in"
                    + " braces, and assign cells rather than rows."),
    RECORD_ARRAY("The cells of this array would start as null. List its values in braces."),
    ARRAY_CHOICE("Which array this is must be known at compile time. Choose between elements, as in"
            + " 'c ? a[i] : b[i]', and create a local array before any branch that yields it."),
    IDENTITY_COMPARISON("Records and arrays have no identity in a kernel. Compare their components."),

    // Limits.
    TOO_LARGE("With its helpers inlined this exceeds the limit of %s operations. Use loops and tables, or split the"
            + " kernel."),
    TOO_DEEP("This is nested deeper than the limit of %s levels. Split it into several statements, or use a loop or a"
            + " switch."),
    ARRAY_TOO_LARGE("This array exceeds the limit of %s cells. Pass it as a parameter."),
    TOO_SLOW("The initialiser of %s exceeds the limit of %s steps. Compute the value in the calling code."),
    RECORD_TOO_LARGE(
            "The record %s exceeds the limit of %s primitives, with those of the records in it. Pass an array, or split it."),
    PARAMETERS_TOO_MANY(
            "The launcher's %s would have parameters that fill %s slots, and the JVM's limit is 255. A long or a double takes two, and each component of the result one. Pass scalars in a record, or split the kernel."),
    METHOD_TOO_LARGE("With its helpers inlined this kernel exceeds the JVM's limit of 65535 bytes of code in a method."
            + " Use loops and tables, or split the kernel.");

    private final String template;

    Message(String template) {
        this.template = template;
    }

    /** The tag that the text starts with, and that the manual lists it under. */
    public String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Problem with(Object... arguments) {
        return new Problem(this, String.format(Locale.ROOT, template, arguments));
    }
}
