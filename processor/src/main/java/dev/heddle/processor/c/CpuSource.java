package dev.heddle.processor.c;

import dev.heddle.processor.cpu.CpuProgram;
import dev.heddle.processor.cpu.Pinning;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.SlowPaths;
import dev.heddle.runtime.format.CpuModule;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * A kernel's C for the CPU.
 *
 * @param text empty if the kernel has only its JVM form
 */
public record CpuSource(Optional<String> text, CpuModule module, SlowPaths slowPaths) {
    /** The JNI name of the method through which the runtime asks a library for its entries. */
    private static final String EXPORT = "Java_dev_heddle_runtime_cpu_binary_Library_entry";

    public static CpuSource of(KernelForms forms) {
        SlowPaths obstacles = new SlowPaths();
        Optional<String> obstacle = CpuProgram.obstacle(forms, obstacles);
        if (obstacle.isPresent()) {
            return new CpuSource(
                    Optional.empty(), CpuModule.declined(obstacle.get(), CpuProgram.element(forms)), obstacles);
        }
        String name = Names.identifier(forms.general().name());
        CpuProgram program = CpuProgram.of(forms, name);
        SourceFile file =
                new SourceFile(new Cpu(), Names.ofFile(), forms.general().fastMath());
        program.entries().forEach(entry -> FunctionPrinter.print(entry, List.of(file)));
        String text = file.text(name, List.of()) + exports(program);
        return new CpuSource(
                Optional.of(text),
                new CpuModule(
                        hash(text.getBytes(StandardCharsets.UTF_8)),
                        "",
                        CpuProgram.element(forms),
                        program.scratch(),
                        program.descriptions()),
                program.slowPaths());
    }

    /** What tells this source from any other. */
    public static String hash(byte[] source) {
        return SourceFile.hash(List.of(source));
    }

    /** Each entry behind the one signature that the runtime calls, and the table of those. */
    private static String exports(CpuProgram program) {
        StringBuilder text = new StringBuilder();
        StringJoiner table = new StringJoiner(", ");
        for (LoopEntry entry : program.entries()) {
            StringJoiner arguments = new StringJoiner(", ");
            boolean pauses = LoopStmt.Pause.isReachedBy(entry.statements());
            for (int i = 0; i < entry.parameters().size(); i++) {
                arguments.add(unpacked(entry.parameters().get(i), "arguments[" + i + "]", pauses));
            }
            text.append(
                    "\nstatic void call_" + entry.name() + "(const i64 *arguments, void **memories, Host *host) {\n    "
                            + entry.name() + "(" + arguments + ");\n}\n");
            table.add("call_" + entry.name());
        }
        return text + "\nEXPORT i64 " + EXPORT
                + "(void *env, void *type, int number) {\n        static const Entry entries[] = {" + table
                + "};\n    return (i64)entries[number];\n}\n";
    }

    private static String unpacked(Ambient parameter, String word, boolean memoryMoves) {
        if (parameter instanceof Memory) {
            return (memoryMoves ? "(void *)&" : "") + "memories[" + word + "]";
        } else if (parameter.equals(Pinning.HOST)) {
            return "(i64)host";
        }
        return switch (parameter.type()) {
            case FLOAT -> "__builtin_bit_cast(float, (int)" + word + ")";
            case DOUBLE -> "__builtin_bit_cast(double, " + word + ")";
            default -> word;
        };
    }
}
