package dev.heddle.processor.c;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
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
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Prints a function's statements in one file's dialect, without those nested in them. What a function uses of its entry's
 * parameters and memory is passed along to it.
 */
final class StatementPrinter implements Stmt.Visitor, LoopStmt.Visitor {
    private final SourceFile file;
    private final Scope scope;
    private final Names names;
    private final ExpressionPrinter expressions;

    /** What each call returns, which holds until the next. */
    private final List<String> lines = new ArrayList<>();

    StatementPrinter(SourceFile file, Scope scope) {
        this.file = file;
        this.scope = scope;
        this.names = scope.names();
        this.expressions = new ExpressionPrinter(file, names);
    }

    List<String> print(Stmt statement) {
        lines.clear();
        statement.accept(this);
        return lines;
    }

    /** An entry's head, and what comes before its first statement. */
    List<String> start(LoopEntry entry, Set<Memory> shared) {
        lines.clear();
        head(entry);
        for (Memory memory : shared) {
            line(file.dialect().sharedArray() + Types.name(memory.type()) + " " + name(memory) + "[" + memory.size()
                    + "]" + (memory.isSharedAligned() ? " __attribute__((aligned(16)));" : ";"));
        }
        fetchAddresses(true);
        lines.addAll(file.dialect().prologue(entry, this::name));
        return lines;
    }

    private void head(LoopEntry entry) {
        Dialect dialect = file.dialect();
        List<Ambient> packed = dialect.packed(entry);
        String buffer = packed.isEmpty() ? "" : names.fresh("arguments");
        StringJoiner parameters = new StringJoiner(", ");
        for (int i = 0; i < entry.parameters().size() - packed.size(); i++) {
            parameters.add(parameter(entry.parameters().get(i)));
        }
        if (!packed.isEmpty()) {
            parameters.add(pointer(Memory.input(buffer, Type.LONG)) + buffer);
        }
        line(dialect.entry(entry) + entry.name() + "(" + parameters + ") {");
        for (int i = 0; i < packed.size(); i++) {
            Type type = packed.get(i).type();
            String bits = (type.bytes() < Long.BYTES ? "(int)" : "") + buffer + "[" + i + "]";
            line(parameter(packed.get(i)) + " = " + (type.isFloating() ? dialect.reinterpret(type, bits) : bits) + ";");
        }
    }

    /** The same for a function. A single result is returned; several are written through pointers. */
    List<String> start(LoopFunction function) {
        lines.clear();
        List<Expr> results = function.body().results();
        boolean returns = results.size() == 1;
        StringJoiner parameters = new StringJoiner(", ");
        for (Ambient ambient : function.ambients()) {
            parameters.add(parameter(ambient));
        }
        for (Var parameter : function.parameters()) {
            parameters.add(declaration(parameter));
        }
        for (int i = 0; !returns && i < results.size(); i++) {
            parameters.add(expressions.type(results.get(i)).name() + " *result" + i);
        }
        line((function.isCold() ? file.dialect().coldFunction() : file.dialect().function())
                + (returns ? expressions.type(results.get(0)).name() : "void") + " " + file.name(function) + "("
                + parameters + ") {");
        fetchAddresses(true);
        return lines;
    }

    List<String> results(LoopFunction function) {
        lines.clear();
        List<Expr> results = function.body().results();
        for (int i = 0; i < results.size(); i++) {
            line((results.size() == 1 ? "return " : "*result" + i + " = ") + expressions.print(results.get(i)) + ";");
        }
        return lines;
    }

    private void fetchAddresses(boolean first) {
        scope.movable()
                .forEach((memory, place) -> line((first ? pointer(memory) : "") + name(memory) + " = *" + place + ";"));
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
        line("{");
    }

    @Override
    public void visit(Stmt.Loop loop) {
        line("for (;;) {");
    }

    @Override
    public void visit(Stmt.Break leave) {
        line(scope.leave(leave.label()));
    }

    @Override
    public void visit(Stmt.Line line) {}

    @Override
    public void visit(Stmt.Extension extension) {
        ((LoopStmt) extension).accept((LoopStmt.Visitor) this);
    }

    @Override
    public void visit(LoopStmt.Atomic atomic) {
        List<String> values = atomic.values().stream().map(expressions::operand).toList();
        String operation = file.dialect().atomic(atomic, "&" + cell(atomic), values, file.definitions());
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
        line(file.dialect().barrier());
    }

    @Override
    public void visit(LoopStmt.Fence fence) {
        line(file.dialect().fence(fence.blockOnly(), file.definitions()));
    }

    @Override
    public void visit(LoopStmt.Shuffle shuffle) {
        for (int i = 0; i < shuffle.values().size(); i++) {
            declare(
                    shuffle.declared().get(i),
                    file.dialect()
                            .shuffle(expressions.print(shuffle.values().get(i)), expressions.operand(shuffle.mask())));
        }
    }

    @Override
    public void visit(LoopStmt.For loop) {
        String counter = expressions.print(loop.counter());
        line("for (" + declaration(loop.counter()) + " = " + expressions.print(loop.from()) + "; " + counter + " < "
                + expressions.operand(loop.to()) + "; " + counter + " += " + expressions.print(loop.step()) + ") {");
    }

    @Override
    public void visit(Stmt.If branch) {
        line("if (" + expressions.print(branch.condition()) + ") {");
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
        String vectorType = "const " + file.dialect().vectorType(type, targets.size(), file.definitions());
        String vector = names.of(targets, load.memory().name() + " vector");
        line(vectorType + " " + vector + " = " + punned(load, vectorType) + ";");
        StringJoiner members = new StringJoiner(", ", "const " + Types.name(type) + " ", ";");
        for (int i = 0; i < targets.size(); i++) {
            members.add(
                    expressions.print(targets.get(i)) + " = " + file.dialect().member(vector, i));
        }
        line(members.toString());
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
            String vectorType = file.dialect().vectorType(type, store.values().size(), file.definitions());
            line(punned(store, vectorType) + " = " + file.dialect().vector(vectorType, values) + ";");
        }
    }

    @Override
    public void visit(LoopStmt.Call call) {
        LoopFunction function = call.function();
        StringJoiner arguments = new StringJoiner(", ", file.name(function) + "(", ")");
        for (Ambient ambient : function.ambients()) {
            arguments.add(function.pauses() ? scope.movable().getOrDefault(ambient, name(ambient)) : name(ambient));
        }
        for (int i = 0; i < call.operands().size(); i++) {
            arguments.add(expressions.print(
                    call.operands().get(i), function.parameters().get(i).lanes()));
        }
        if (call.declared().size() == 1) {
            declare(call.declared().get(0), arguments.toString());
        } else {
            if (!call.declared().isEmpty()) {
                line(call.declared().stream()
                        .map(result -> declaration(result) + ";")
                        .collect(Collectors.joining(" ")));
            }
            call.declared().forEach(result -> arguments.add("&" + expressions.print(result)));
            line(arguments + ";");
        }
        if (function.pauses()) {
            fetchAddresses(false);
        }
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
        return memory.isShared()
                ? "(&" + base + ")[" + distance + "]"
                : file.dialect().displaced(base, distance, file.definitions());
    }

    /** The memory at an access's cell, seen as another type. */
    private String punned(LoopStmt.Access access, String type) {
        return "*(" + file.dialect().pointerTo(access.memory()) + type + " *)&" + cell(access);
    }

    private String parameter(Ambient ambient) {
        if (ambient instanceof Memory memory) {
            return pointer(memory)
                    + (scope.movable().containsKey(memory)
                            ? "*" + scope.movable().get(memory)
                            : name(memory));
        }
        return Types.name(ambient.type()) + " " + name(ambient);
    }

    private String pointer(Memory memory) {
        return file.dialect().pointerTo(memory) + (memory.space() == Memory.Space.INPUT ? "const " : "")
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

    private void line(String text) {
        lines.add(text);
    }
}
