package dev.heddle.runtime.mpi;

/**
 * What all processes must agree on.
 *
 * @param gatherMebibytes the size of the largest array that every process may get a copy of
 * @param depth the steps between two exchanges, or 0 to choose them by the shape
 */
record MpiSettings(int gatherMebibytes, int depth) {
    static final String GATHER_PROPERTY = "heddle.mpi.gather";
    static final int MAX_DEPTH = 1024;

    static MpiSettings fromProperties() {
        return new MpiSettings(property(GATHER_PROPERTY, 256, 1 << 20), property("heddle.mpi.depth", 0, MAX_DEPTH));
    }

    long gatherBytes() {
        return (long) gatherMebibytes << 20;
    }

    private static int property(String name, int otherwise, int most) {
        String text = System.getProperty(name, Integer.toString(otherwise)).strip();
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) > most) {
            throw new IllegalArgumentException(name + " is '" + text + "', not a whole number from 0 to " + most);
        }
        return Integer.parseInt(text);
    }
}
