package dev.heddle.runtime.driver;

/** A call that a vendor's library refused. */
public final class DriverException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    private final int code;
    private final boolean outOfMemory;

    /**
     * Names the call and the error.
     *
     * @param error the vendor's name or description of the code
     */
    public DriverException(String call, int code, String error, boolean outOfMemory) {
        super(call + " failed with error " + code + ": " + error);
        this.code = code;
        this.outOfMemory = outOfMemory;
    }

    /** The vendor's error code. */
    public int code() {
        return code;
    }

    /** Whether the call may succeed once memory has been freed. */
    public boolean isOutOfMemory() {
        return outOfMemory;
    }
}
