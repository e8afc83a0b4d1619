package dev.heddle.it.drivers;

import dev.heddle.runtime.cuda.CudaDriver;
import dev.heddle.runtime.driver.Driver;
import dev.heddle.runtime.hip.HipDriver;
import dev.heddle.runtime.opencl.OpenClDriver;
import java.util.function.Supplier;

/** The three drivers. A suite in a child JVM tests the one that {@link #PROPERTY} names. */
enum Vendor {
    CUDA(CudaDriver::new, ".cu"),
    HIP(HipDriver::new, ".hip"),
    OPENCL(OpenClDriver::new, ".cl");

    static final String PROPERTY = "heddle.test.vendor";

    @SuppressWarnings("ImmutableEnumChecker") // A constructor has no state.
    private final Supplier<Driver> driver;

    private final String suffix;

    Vendor(Supplier<Driver> driver, String suffix) {
        this.driver = driver;
        this.suffix = suffix;
    }

    static Vendor underTest() {
        return valueOf(System.getProperty(PROPERTY));
    }

    Driver driver() {
        return driver.get();
    }

    String kind() {
        return driver().kind();
    }

    String suffix() {
        return suffix;
    }
}
