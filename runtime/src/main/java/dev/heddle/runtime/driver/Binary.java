package dev.heddle.runtime.driver;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A kernel's GPU module as compiled for one architecture. Its file is {@code <stem>.<module hash>.sm_90.cubin} or the
 * like, and a {@link BinaryIndex} lists it.
 *
 * @param architecture such as {@code sm_90} (a cubin), {@code compute_75} (PTX) or {@code gfx942} (an AMD code object)
 */
public record Binary(String architecture) {
    private static final Pattern ARCHITECTURE = Pattern.compile("(sm|compute)_[1-9][0-9]{1,2}|gfx[0-9a-f]{3,4}");

    /** The format of a binary, which decides the GPUs that can load it. */
    public enum Kind {
        CUBIN,
        PTX,
        HSACO
    }

    public Binary {
        if (!isArchitecture(architecture)) {
            throw new IllegalArgumentException(
                    "'" + architecture + "' is no GPU architecture; write one like sm_90, compute_75 or gfx942");
        }
    }

    static boolean isArchitecture(String name) {
        return ARCHITECTURE.matcher(name).matches();
    }

    public Kind kind() {
        if (architecture.startsWith("gfx")) {
            return Kind.HSACO;
        }
        return architecture.startsWith("sm") ? Kind.CUBIN : Kind.PTX;
    }

    /** What follows a kernel's stem in the name of this binary. */
    public String suffix(String moduleHash) {
        return "." + moduleHash + "." + architecture + "." + kind().name().toLowerCase(Locale.ROOT);
    }
}
