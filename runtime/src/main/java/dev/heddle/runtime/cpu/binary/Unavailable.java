package dev.heddle.runtime.cpu.binary;

/** Native code cannot run here, through no fault in what was packaged. */
final class Unavailable extends Exception {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final String remedy;

    /**
     * Says why.
     *
     * @param reason a clause that can follow "since"
     * @param remedy a sentence, or nothing
     */
    Unavailable(String reason, String remedy) {
        super(reason, null, false, false);
        this.reason = reason;
        this.remedy = remedy;
    }

    String reason() {
        return reason;
    }

    String remedy() {
        return remedy;
    }
}
