package dev.heddle.processor.c;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints one function or entry. What a function uses of its entry's parameters and memory is passed along to it. */
final class FunctionPrinter implements Stmt.Visitor, LoopStmt.Visitor {
    private static final String INDENT = "    ";

    private final SourceFile file;
    private final Dialect dialect;
    private final Definitions definitions;
    private final Names names = Names.ofFunction();
    private final ExpressionPrinter expressions;
    private final List<String> lines = new ArrayList<>();
    private final Set<Label> jumpedTo = new HashSet<>();
    private @Nullable Label innermostLoop;
    private Stmt.@Nullable Line javaLine;
    private @Nullable String namedFile;
    private int depth;

    /** The memories of a function that pauses. It is told where their addresses are kept, and fetches them after each pause. */
    private final Map<Memory, String> movable = new LinkedHashMap<>();

    FunctionPrinter(SourceFile file, Dialect dialect, Definitions definitions, boolean fastMath) {
        this.file = file;
        this.dialect = dialect;
        this.definitions = definitions;
        this.expressions = new ExpressionPrinter(dialect, definitions, names, fastMath);
    }

    List<String> entry(LoopEntry entry) {
        findMovable(entry.statements(), entry.parameters());
        openEntry(entry);
        for (Ambient used : Ambient.usedBy(new Body(entry.statements(), List.of()))) {
            if (used instanceof Memory memory && memory.isShared()) {
                line(dialect.sharedArray() + Types.name(memory.type()) + " " + name(memory) + "[" + memory.size() + "]"
                        + (memory.isSharedAligned() ? " __attribute__((aligned(16)));" : ";"));
            }
        }
        fetchAddresses(true);
        List<String> values = entry.parameters().stream()
                .filter(parameter -> parameter instanceof LoopExpr.Uniform
                        && parameter.type().isIntOrLong())
                .map(this::name)
                .toList();
        dialect.prologue(entry, values).forEach(this::line);
        entry.statements().forEach(this::statement);
        close();
        return lines;
    }

    private void openEntry(LoopEntry entry) {
        List<Ambient> packed = dialect.packed(entry);
        String buffer = packed.isEmpty() ? "" : names.fresh("arguments");
        String direct = entry.parameters().stream()
                .limit((long) entry.parameters().size() - packed.size())
                .map(this::parameter)
                .collect(Collectors.joining(", "));
        String more = packed.isEmpty() ? "" : ", " + pointer(Memory.input(buffer, Type.LONG)) + buffer;
        open(dialect.entry(entry) + entry.name() + "(" + direct + more + ")");
        for (int i = 0; i < packed.size(); i++) {
            Type type = packed.get(i).type();
            String bits = (type.bytes() < Long.BYTES ? "(int)" : "") + buffer + "[" + i + "]";
            line(parameter(packed.get(i)) + " = " + (type.isFloating() ? dialect.reinterpret(type, bits) : bits) + ";");
        }
    }

    /** A single result is returned; several are written through pointers. */
    List<String> function(String name, LoopFunction function) {
        findMovable(function.body().statements(), function.ambients());
        List<Expr> results = function.body().results();
        boolean returns = results.size() == 1;
        List<String> parameters = new ArrayList<>();
        function.ambients().forEach(ambient -> parameters.add(parameter(ambient)));
        function.parameters().forEach(parameter -> parameters.add(declaration(parameter)));
        for (int i = 0; !returns && i < results.size(); i++) {
            parameters.add(expressions.type(results.get(i)).name() + " *result" + i);
        }
        open((function.isCold() ? dialect.coldFunction() : dialect.function())
                + (returns ? expressions.type(results.get(0)).name() : "void") + " " + name + "("
                + String.join(", ", parameters) + ")");
        fetchAddresses(true);
        function.body().statements().forEach(this::statement);
        for (int i = 0; i < results.size(); i++) {
            line((returns ? "return " : "*result" + i + " = ") + expressions.print(results.get(i)) + ";");
        }
        close();
        if (namedFile != null) {
            lines.add(SourceFile.END_OF_JAVA);
        }
        return lines;
    }

    private void findMovable(List<Stmt> statements, List<Ambient> ambients) {
        if (LoopStmt.Pause.isReachedBy(statements)) {
            ambients.stream()
                    .filter(Memory.class::isInstance)
                    .forEach(memory -> movable.put((Memory) memory, names.fresh(memory.name() + " kept at")));
        }
    }

    private void fetchAddresses(boolean first) {
        movable.forEach((memory, place) -> line((first ? pointer(memory) : "") + name(memory) + " = *" + place + ";"));
    }

    private void statement(Stmt statement) {
        statement.accept(this);
    }

    @Override
    public void visit(Stmt.Let let) {
        declare(let.target(), expressions.print(let.value(), let.target().lanes()));
    }

    @Override
    public void visit(Stmt.Assign assign) {
        line(expressions.print(assign.target()) + " = "
                + expressions.print(assign.value(), assign.target().lanes()) + ";");
    }

    @Override
    public void visit(Stmt.Read read) {
        if (!(read.array() instanceof Array.Fixed array)) {
            throw notLowered(read);
        }
        declare(read.target(), cell(array, read.subscripts()));
    }

    @Override
    public void visit(Stmt.Declare declare) {
        Array.Local array = declare.array();
        line(Types.name(array.type()) + " " + names.of(array, array.name()) + "[" + Math.max(1, array.size())
                + "] = {0};");
    }

    @Override
    public void visit(Stmt.Write write) {
        line(cell(write.array(), write.subscripts()) + " = " + expressions.print(write.value()) + ";");
    }

    @Override
    public void visit(Stmt.Divide divide) {
        throw notLowered(divide);
    }

    @Override
    public void visit(Stmt.Check check) {
        throw notLowered(check);
    }

    @Override
    public void visit(Stmt.CheckTap check) {
        throw notLowered(check);
    }

    @Override
    public void visit(Stmt.Block block) {
        open("");
        block.body().forEach(this::statement);
        close();
        land(block.label());
    }

    @Override
    public void visit(Stmt.Loop loop) {
        loop("for (;;)", loop.label(), loop.body());
        land(loop.label());
    }

    @Override
    public void visit(Stmt.Break leave) {
        leave(leave.label());
    }

    @Override
    public void visit(Stmt.Line line) {
        javaLine = line;
    }

    @Override
    public void visit(Stmt.Extension extension) {
        ((LoopStmt) extension).accept((LoopStmt.Visitor) this);
    }

    @Override
    public void visit(LoopStmt.Atomic atomic) {
        List<String> values = atomic.values().stream().map(expressions::operand).toList();
        String operation = dialect.atomic(atomic, "&" + cell(atomic), values, definitions);
        if (atomic.declared().isEmpty()) {
            line(operation + ";");
        } else {
            declare(atomic.declared().get(0), operation);
        }
    }

    @Override
    public void visit(LoopStmt.StreamOut stream) {
        line("STREAM(" + expressions.print(stream.value()) + ", ("
                + expressions.type(stream.value()).name() + " *)&" + cell(stream) + ");");
    }

    @Override
    public void visit(LoopStmt.Prefetch prefetch) {
        line("__builtin_prefetch(&" + cell(prefetch) + ");");
    }

    @Override
    public void visit(LoopStmt.Address address) {
        declare(address.target(), "(i64)&" + cell(address));
    }

    @Override
    public void visit(LoopStmt.Pause pause) {
        line("PAUSE(" + expressions.print(pause.host()) + ");");
        fetchAddresses(false);
    }

    @Override
    public void visit(LoopStmt.Barrier barrier) {
        line(dialect.barrier());
    }

    @Override
    public void visit(LoopStmt.Fence fence) {
        line(dialect.fence(fence.blockOnly(), definitions));
    }

    @Override
    public void visit(LoopStmt.Shuffle shuffle) {
        for (int i = 0; i < shuffle.values().size(); i++) {
            declare(
                    shuffle.declared().get(i),
                    dialect.shuffle(expressions.print(shuffle.values().get(i)), expressions.operand(shuffle.mask())));
        }
    }

    @Override
    public void visit(LoopStmt.For loop) {
        String counter = expressions.print(loop.counter());
        lines.add("#pragma unroll 1");
        loop(
                "for (" + declaration(loop.counter()) + " = " + expressions.print(loop.from()) + "; " + counter + " < "
                        + expressions.operand(loop.to()) + "; " + counter + " += " + expressions.print(loop.step())
                        + ")",
                null,
                loop.body());
    }

    @Override
    public void visit(Stmt.If branch) {
        open("if (" + expressions.print(branch.condition()) + ")");
        branch.ifTrue().forEach(this::statement);
        if (!branch.ifFalse().isEmpty()) {
            lines.add(INDENT.repeat(depth - 1) + "} else {");
            branch.ifFalse().forEach(this::statement);
        }
        close();
    }

    private void loop(String head, @Nullable Label label, List<Stmt> body) {
        Label outer = innermostLoop;
        innermostLoop = label;
        open(head);
        body.forEach(this::statement);
        close();
        innermostLoop = outer;
    }

    private void leave(Label label) {
        if (label.equals(innermostLoop)) {
            line("break;");
        } else {
            jumpedTo.add(label);
            line("goto " + end(label) + ";");
        }
    }

    private void land(Label label) {
        if (jumpedTo.contains(label)) {
            lines.add(INDENT.repeat(depth) + end(label) + ":;");
        }
    }

    private String end(Label label) {
        return names.of(label, "after " + label.name());
    }

    @Override
    public void visit(LoopStmt.Load load) {
        List<Var> targets = load.declared();
        Type type = targets.get(0).type();
        if (targets.get(0).lanes() > 1) {
            declare(
                    targets.get(0),
                    punned(load, "const " + expressions.type(targets.get(0)).unaligned()));
            return;
        } else if (targets.size() == 1) {
            declare(
                    targets.get(0),
                    type == load.memory().type() ? cell(load) : punned(load, "const " + Types.name(type)));
            return;
        }
        String vectorType = "const " + dialect.vectorType(type, targets.size(), definitions);
        String vector = names.fresh(load.memory().name() + " vector");
        line(vectorType + " " + vector + " = " + punned(load, vectorType) + ";");
        line(IntStream.range(0, targets.size())
                .mapToObj(i -> expressions.print(targets.get(i)) + " = " + dialect.member(vector, i))
                .collect(Collectors.joining(", ", "const " + Types.name(type) + " ", ";")));
    }

    @Override
    public void visit(LoopStmt.Store store) {
        Type type = store.values().get(0).type();
        String values = String.join(", ", expressions.print(store.values()));
        if (store.values().get(0).lanes() > 1) {
            line(punned(store, expressions.type(store.values().get(0)).unaligned()) + " = " + values + ";");
        } else if (store.values().size() == 1) {
            line((type == store.memory().type() ? cell(store) : punned(store, Types.name(type))) + " = " + values
                    + ";");
        } else {
            String vectorType = dialect.vectorType(type, store.values().size(), definitions);
            line(punned(store, vectorType) + " = " + dialect.vector(vectorType, values) + ";");
        }
    }

    @Override
    public void visit(LoopStmt.Call call) {
        boolean pauses = LoopStmt.Pause.isReachedBy(List.of(call));
        invoke(
                call,
                call.function().ambients().stream()
                        .map(ambient -> pauses ? movable.getOrDefault(ambient, name(ambient)) : name(ambient))
                        .toList());
        if (pauses) {
            fetchAddresses(false);
        }
    }

    private void invoke(LoopStmt.Call call, List<String> ambients) {
        String function = file.function(call.function());
        List<String> arguments = new ArrayList<>(ambients);
        for (int i = 0; i < call.operands().size(); i++) {
            arguments.add(expressions.print(
                    call.operands().get(i), call.function().parameters().get(i).lanes()));
        }
        if (call.declared().size() == 1) {
            declare(call.declared().get(0), function + "(" + String.join(", ", arguments) + ")");
            return;
        }
        if (!call.declared().isEmpty()) {
            line(call.declared().stream()
                    .map(result -> declaration(result) + ";")
                    .collect(Collectors.joining(" ")));
        }
        call.declared().forEach(result -> arguments.add("&" + expressions.print(result)));
        line(function + "(" + String.join(", ", arguments) + ");");
    }

    private String cell(Array.Fixed array, List<Expr> subscripts) {
        Expr flat = subscripts.get(0);
        for (int axis = 1; axis < subscripts.size(); axis++) {
            flat = Exprs.add(Exprs.multiply(flat, Const.of(array.shape().get(axis))), subscripts.get(axis));
        }
        String index = expressions.print(flat);
        return array instanceof Array.Table table
                ? file.cell(table, index)
                : names.of(array, array.name()) + "[" + index + "]";
    }

    private String cell(LoopStmt.Access access) {
        return cell(access.memory(), access.index());
    }

    private String cell(Memory memory, Expr index) {
        if (!(index instanceof LoopExpr.Displaced displaced)) {
            return name(memory) + "[" + expressions.print(index) + "]";
        }
        String base = cell(memory, displaced.base());
        String distance = expressions.print(displaced.distance());
        return memory.isShared() ? "(&" + base + ")[" + distance + "]" : dialect.displaced(base, distance, definitions);
    }

    /** The memory at an access's cell, seen as another type. */
    private String punned(LoopStmt.Access access, String type) {
        return "*(" + dialect.pointerTo(access.memory()) + type + " *)&" + cell(access);
    }

    private String parameter(Ambient ambient) {
        if (ambient instanceof Memory memory) {
            return pointer(memory) + (movable.containsKey(memory) ? "*" + movable.get(memory) : name(memory));
        }
        return Types.name(ambient.type()) + " " + name(ambient);
    }

    private String pointer(Memory memory) {
        return dialect.pointerTo(memory) + (memory.space() == Memory.Space.INPUT ? "const " : "")
                + Types.name(memory.type()) + " *";
    }

    private String name(Ambient ambient) {
        return names.of(ambient, ambient.name());
    }

    private String declaration(Var variable) {
        return expressions.type(variable).name() + " " + expressions.print(variable);
    }

    private void declare(Var variable, String value) {
        line((variable.isMutable() ? "" : "const ") + declaration(variable) + " = " + value + ";");
    }

    private static IllegalArgumentException notLowered(Stmt statement) {
        return new IllegalArgumentException(statement + " was not lowered");
    }

    private void open(String head) {
        line(head.isEmpty() ? "{" : head + " {");
        depth++;
    }

    private void close() {
        lines.add(INDENT.repeat(--depth) + "}");
    }

    /** A directive numbers only the next line as asked, so each line from Java gets its own. */
    private void line(String text) {
        if (javaLine != null && javaLine.line() > 0) {
            boolean named = javaLine.file().equals(namedFile);
            namedFile = javaLine.file();
            lines.add("#line " + javaLine.line() + (named ? "" : " " + Literals.quoted(namedFile)));
        }
        lines.add(INDENT.repeat(depth) + text);
    }
}
