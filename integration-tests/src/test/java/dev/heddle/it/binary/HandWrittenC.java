package dev.heddle.it.binary;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.DescriptorWriter;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelDescriptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A kernel whose C source is a test's own. */
final class HandWrittenC extends ClassLoader {
    private static final String STEM = Sample.class.getName() + "/twice-0";
    private static final String DESCRIPTOR = Format.resource(STEM, Format.DESCRIPTOR_SUFFIX);

    private final Map<String, String> files;

    private HandWrittenC(Map<String, String> files) {
        super(HandWrittenC.class.getClassLoader());
        this.files = files;
    }

    /** The entries in {@code entries.c}. */
    static String source() throws IOException {
        return new String(bytes("entries.c"), StandardCharsets.UTF_8);
    }

    static CompiledKernel kernel(String source) throws IOException, ReflectiveOperationException {
        CpuModule.Entry entry = new CpuModule.Entry(
                CpuModule.Schedule.GENERAL, new CpuModule.Gang(0, 1, -1, 1), new CpuModule.Cost(1, 1), List.of());
        KernelDescriptor descriptor = with(new CpuModule(
                "handwritten", "", new CpuModule.Element(1, false, false), 0, Collections.nCopies(4, entry)));
        HandWrittenC loader = new HandWrittenC(Map.of(
                DESCRIPTOR,
                DescriptorWriter.write(descriptor),
                Format.resource(STEM, CpuModule.SOURCE_SUFFIX),
                source));
        byte[] launcher = bytes("Sample.class");
        return CompiledKernel.load(
                loader.defineClass(null, launcher, 0, launcher.length), STEM, descriptor.signature());
    }

    private static KernelDescriptor with(CpuModule module) throws IOException, ReflectiveOperationException {
        KernelDescriptor sample = DescriptorReader.read(new String(bytes("/" + DESCRIPTOR), StandardCharsets.UTF_8));
        List<Object> components = new ArrayList<>();
        for (RecordComponent component : KernelDescriptor.class.getRecordComponents()) {
            components.add(
                    component.getType() == CpuModule.class
                            ? module
                            : component.getAccessor().invoke(sample));
        }
        return (KernelDescriptor) KernelDescriptor.class.getConstructors()[0].newInstance(components.toArray());
    }

    private static byte[] bytes(String resource) throws IOException {
        try (InputStream in = HandWrittenC.class.getResourceAsStream(resource)) {
            return in.readAllBytes();
        }
    }

    /** The runtime would prefer the descriptor beside the class that this finds. */
    @Override
    public URL getResource(String name) {
        return name.endsWith(".class") ? null : super.getResource(name);
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        return files.containsKey(name)
                ? new ByteArrayInputStream(files.get(name).getBytes(StandardCharsets.UTF_8))
                : super.getResourceAsStream(name);
    }
}
