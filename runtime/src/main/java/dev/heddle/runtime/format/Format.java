package dev.heddle.runtime.format;

/** The version and the file names that compiled kernels share with the runtime. */
public final class Format {
    /** Covers the descriptor, the interfaces of generated code and the layout of arguments. */
    public static final int VERSION = 2;

    public static final String ROOT = "META-INF/heddle/";
    public static final String DESCRIPTOR_SUFFIX = ".kernel";

    /** Where a tuning file is looked for on the class path. */
    public static final String TUNING = ROOT + "tuning.txt";

    /** The method with which a launcher in a named module lends the runtime its access to records. */
    public static final String LENDER = "lend$records";

    private Format() {}

    /**
     * The resource with one of a kernel's files.
     *
     * @param stem ASCII and unique to the kernel, such as {@code demo.Heat/diffuse-0}
     */
    public static String resource(String stem, String suffix) {
        return ROOT + stem + suffix;
    }

    /** The resource with the hashes of a source file's members as they were last compiled, one to a line. */
    public static String stamp(String source) {
        return ROOT + "sources/" + source + ".sha256";
    }
}
