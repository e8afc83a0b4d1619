package dev.heddle.processor.ir.loop;

import static dev.heddle.processor.ir.tools.TypeChecker.expect;
import static dev.heddle.processor.ir.tools.TypeChecker.expectFor;
import static dev.heddle.processor.ir.tools.TypeChecker.require;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.tools.TypeChecker;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Adds the rules of the loop IR to those of the {@link TypeChecker}, for entries and all that they call. */
public final class LoopChecker implements LoopStmt.Visitor {
    private final Set<LoopFunction> checked = new HashSet<>();

    /** Those of the entry that is being checked. */
    private Set<Ambient> parameters = Set.of();

    private LoopChecker() {}

    /** A function that several of the entries call is checked once. */
    public static void check(List<LoopEntry> entries) {
        LoopChecker checker = new LoopChecker();
        for (LoopEntry entry : entries) {
            checker.parameters = new HashSet<>(entry.parameters());
            checker.check(new Body(entry.statements(), List.of()), List.of());
        }
    }

    private void check(Body body, List<Var> arguments) {
        TypeChecker.check(body, arguments, this::statement, this::expression);
    }

    private void statement(Stmt statement) {
        if (statement instanceof LoopStmt own) {
            if (own instanceof LoopStmt.Access access) {
                require(access.index().type().isIntOrLong() && access.index().lanes() == 1, "not an index", access);
                use(access.memory());
            }
            own.accept(this);
        }
    }

    private void use(Ambient used) {
        boolean shared = used instanceof Memory memory && memory.isShared();
        require(shared || parameters.contains(used), "not a parameter", used.name());
    }

    private void expression(Expr node) {
        if (node instanceof LoopExpr.Uniform uniform) {
            use(uniform);
            return;
        }
        if (node instanceof LoopExpr.Any any) {
            require(any.operand().lanes() > 1 && !any.operand().type().isFloating(), "wrong type", node);
            return;
        }
        int widest = 1;
        List<Expr> operands = node.operands();
        for (int i = 0; i < operands.size(); i++) {
            int own = operands.get(i).lanes();
            require(own == 1 || widest == 1 || own == widest, "operands of different lanes", node);
            widest = Math.max(widest, own);
        }
        if (node instanceof LoopExpr.Pack pack) {
            pack.operands().forEach(operand -> expect(pack.type(), operand));
        } else if (node instanceof LoopExpr.Permute permute) {
            int lanes = permute.sourceLanes();
            require(permute.first().type() == permute.second().type(), "wrong type", node);
            require(
                    lanes > 1 && permute.picks().stream().allMatch(lane -> lane >= 0 && lane < 2 * lanes),
                    "no such lane",
                    node);
        }
    }

    @Override
    public void visit(LoopStmt.Load load) {
        cells(load.declared(), load);
    }

    @Override
    public void visit(LoopStmt.Store store) {
        written(store);
        cells(store.values(), store);
    }

    @Override
    public void visit(LoopStmt.Atomic atomic) {
        require(atomic.type().isIntOrLong(), "not a word", atomic);
        atomic.values().forEach(value -> expect(atomic.type(), value));
        atomic.declared().forEach(value -> expect(atomic.type(), value));
    }

    @Override
    public void visit(LoopStmt.StreamOut stream) {
        written(stream);
        require(
                stream.value().lanes() > 1
                        && stream.value().type() == stream.memory().type(),
                "wrong type",
                stream);
    }

    @Override
    public void visit(LoopStmt.Prefetch prefetch) {
        require(!prefetch.memory().isShared(), "not cached", prefetch);
    }

    @Override
    public void visit(LoopStmt.Address address) {
        expect(Type.LONG, address.target());
    }

    @Override
    public void visit(LoopStmt.Pause pause) {
        expect(Type.LONG, pause.host());
    }

    @Override
    public void visit(LoopStmt.Barrier barrier) {}

    @Override
    public void visit(LoopStmt.Fence fence) {}

    @Override
    public void visit(LoopStmt.Shuffle shuffle) {
        shuffle.operands().forEach(value -> expect(Type.INT, value));
        passed(shuffle.declared(), shuffle.values(), shuffle);
    }

    @Override
    public void visit(LoopStmt.Call call) {
        LoopFunction function = call.function();
        passed(function.parameters(), call.operands(), call);
        passed(call.declared(), function.body().results(), call);
        for (Ambient used : function.ambients()) {
            use(used);
        }
        if (checked.add(function)) {
            check(function.body(), function.parameters());
        }
    }

    @Override
    public void visit(LoopStmt.For loop) {
        require(loop.counter().type().isIntOrLong(), "not a counter", loop.counter());
        loop.operands().forEach(bound -> expect(loop.counter().type(), bound));
    }

    private static void written(LoopStmt.Access access) {
        require(access.memory().space() != Memory.Space.INPUT, "writes an input", access);
    }

    private static void cells(List<? extends Expr> values, LoopStmt.Access access) {
        Type type = values.get(0).type();
        require(type != Type.BOOLEAN, "memory holds no booleans", access);
        if (values.size() > 1) {
            values.forEach(value -> expect(type, value));
        }
    }

    private static void passed(List<Var> targets, List<Expr> values, LoopStmt statement) {
        require(targets.size() == values.size(), "wrong number of values", statement);
        for (int i = 0; i < targets.size(); i++) {
            expectFor(targets.get(i), values.get(i));
        }
    }
}
