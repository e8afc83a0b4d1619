package dev.heddle.it.drivers;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelDescriptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Kernels with files of a test's choosing, so that drivers are tested apart from the compiler. */
final class HandWritten {
    private static final String STEM = Placeholder.class.getName() + "/copy-0";
    private static final KernelDescriptor DESCRIPTOR =
            DescriptorReader.read(text("/" + Format.resource(STEM, Format.DESCRIPTOR_SUFFIX)));

    private HandWritten() {}

    /** One of the sets of kernels beside this class, in a vendor's dialect. */
    static String source(Vendor vendor, String name) {
        String entry =
                vendor == Vendor.OPENCL ? "__kernel void" : "extern \"C\" __global__ void __launch_bounds__(256)";
        return text(vendor.kind() + ".inc") + text(name + ".inc").replace("KERNEL", entry);
    }

    /** What the processor wrote for one of {@link Placeholder}'s kernels. */
    static String emitted(Vendor vendor, String kernel) {
        return text("/" + Format.resource(Placeholder.class.getName() + "/" + kernel, vendor.suffix()));
    }

    static CompiledKernel kernel(Vendor vendor, String name) {
        return withSource(vendor, source(vendor, name));
    }

    static CompiledKernel withSource(Vendor vendor, String source) {
        return withFiles(Map.of(vendor.suffix(), source.getBytes(StandardCharsets.UTF_8)));
    }

    /** A kernel that has these binaries, their index, and no source. */
    static CompiledKernel withBinaries(Map<Binary, byte[]> binaries) {
        String hash = DESCRIPTOR.gpu().hash();
        Map<String, byte[]> files = new HashMap<>();
        binaries.forEach((binary, bytes) -> files.put(binary.suffix(hash), bytes));
        files.put(BinaryIndex.suffix(hash), BinaryIndex.write(binaries));
        return withFiles(files);
    }

    private static CompiledKernel withFiles(Map<String, byte[]> files) {
        return CompiledKernel.load(new Overlay(files).launcher(), STEM, DESCRIPTOR.signature());
    }

    private static String text(String resource) {
        return new String(bytes(resource), StandardCharsets.UTF_8);
    }

    private static byte[] bytes(String resource) {
        try (InputStream in = HandWritten.class.getResourceAsStream(resource)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Overlay extends ClassLoader {
        private final Map<String, byte[]> files;

        Overlay(Map<String, byte[]> files) {
            super(HandWritten.class.getClassLoader());
            this.files = files;
        }

        Class<?> launcher() {
            byte[] code = bytes("Placeholder.class");
            return defineClass(null, code, 0, code.length);
        }

        @Override
        public InputStream getResourceAsStream(String name) {
            String prefix = Format.resource(STEM, "");
            if (!name.startsWith(prefix) || name.endsWith(Format.DESCRIPTOR_SUFFIX)) {
                return super.getResourceAsStream(name);
            }
            byte[] file = files.get(name.substring(prefix.length()));
            return file == null ? null : new ByteArrayInputStream(file);
        }
    }
}
