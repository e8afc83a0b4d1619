package dev.heddle.processor.ir.tools;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks what nodes cannot check for themselves: that every name is declared once and used in its scope, and that
 * statements get operands of the right types. A violation is a bug in the stage that made the IR, and throws {@link
 * IllegalStateException}.
 */
public final class TypeChecker {
    /** A list of statements. */
    private static final class Scope {
        private boolean ended;
    }

    private final Map<Object, Scope> declared = new HashMap<>();
    private Scope current = new Scope();
    private final int indexCount;
    private final Consumer<Stmt> statementRule;
    private final Consumer<Expr> expressionRule;
    private final Consumer<Expr> nodeChecker = this::node;

    private TypeChecker(
            List<?> parameters, int indexCount, Consumer<Stmt> statementRule, Consumer<Expr> expressionRule) {
        this.indexCount = indexCount;
        this.statementRule = statementRule;
        this.expressionRule = expressionRule;
        for (Object parameter : parameters) {
            declare(parameter);
        }
    }

    public static void check(Kernel kernel) {
        List<Object> parameters = new ArrayList<>(kernel.indices());
        parameters.addAll(kernel.scalars());
        parameters.addAll(kernel.arrays());
        new TypeChecker(parameters, kernel.indices().size(), statement -> {}, node -> {}).body(kernel.body());
        if (kernel.gathering() instanceof Gathering.Combining combining) {
            check(combining.operator());
        }
    }

    /** Checks a body that has no taps and no array parameters. */
    public static void check(Body body, List<Var> parameters) {
        check(body, parameters, statement -> {}, node -> {});
    }

    /** The same with further rules, for each statement and for each operation and node of the loop IR. */
    public static void check(
            Body body, List<Var> parameters, Consumer<Stmt> statementRule, Consumer<Expr> expressionRule) {
        new TypeChecker(parameters, 0, statementRule, expressionRule).body(body);
    }

    private static void check(Operator operator) {
        check(
                operator.body(),
                Stream.concat(operator.left().stream(), operator.right().stream())
                        .toList());
        for (List<? extends Expr> values :
                List.of(operator.right(), operator.identity(), operator.body().results())) {
            require(
                    values.stream().map(Expr::type).toList().equals(operator.types()),
                    "the operator's types differ",
                    operator.types());
        }
    }

    private void body(Body body) {
        statements(body.statements());
        expressions(body.results());
    }

    private void statements(List<Stmt> statements) {
        for (Stmt statement : statements) {
            statement(statement);
        }
    }

    private void scope(@Nullable Label label, List<Stmt> statements) {
        Scope outer = current;
        current = new Scope();
        if (label != null) {
            declare(label);
        }
        statements(statements);
        current.ended = true;
        current = outer;
    }

    private void statement(Stmt statement) {
        expressions(statement.operands());
        types(statement);
        statementRule.accept(statement);
        List<Var> variables = statement.declared();
        for (int i = 0; i < variables.size(); i++) {
            declare(variables.get(i));
        }
        if (statement instanceof Stmt.Block block) {
            scope(block.label(), block.body());
        } else if (statement instanceof Stmt.Loop loop) {
            scope(loop.label(), loop.body());
        } else {
            List<List<Stmt>> nested = statement.nested();
            for (int i = 0; i < nested.size(); i++) {
                scope(null, nested.get(i));
            }
        }
    }

    private void types(Stmt statement) {
        if (statement instanceof Stmt.Let let) {
            expectFor(let.target(), let.value());
        } else if (statement instanceof Stmt.Assign assign) {
            use(assign.target());
            require(assign.target().isMutable(), "assigned but not mutable", assign.target());
            expectFor(assign.target(), assign.value());
        } else if (statement instanceof Stmt.Read read) {
            cell(read.array(), read.subscripts(), read.target());
        } else if (statement instanceof Stmt.Write write) {
            cell(write.array(), write.subscripts(), write.value());
        } else if (statement instanceof Stmt.Declare declare) {
            declare(declare.array());
        } else if (statement instanceof Stmt.Divide divide) {
            boolean divides = divide.op() == BinaryOp.DIVIDE || divide.op() == BinaryOp.REMAINDER;
            require(divides && divide.target().type().isIntOrLong(), "not an integer division", divide);
            divide.operands().forEach(operand -> expect(divide.target().type(), operand));
        } else if (statement instanceof Stmt.Check || statement instanceof Stmt.If) {
            expect(Type.BOOLEAN, statement.operands().get(0));
        } else if (statement instanceof Stmt.CheckTap check) {
            tap(check.tap());
        } else if (statement instanceof Stmt.Break leave) {
            use(leave.label());
        }
    }

    private void cell(Array array, List<Expr> subscripts, Expr value) {
        if (!(array instanceof Array.Table)) {
            use(array);
        }
        require(subscripts.size() == array.rank(), "wrong number of subscripts", array.name());
        subscripts.forEach(subscript -> expect(Type.INT, subscript));
        expect(array.type(), value);
    }

    private void expressions(List<Expr> expressions) {
        for (int i = 0; i < expressions.size(); i++) {
            Walk.expressions(expressions.get(i), nodeChecker);
        }
    }

    private void node(Expr node) {
        if (node instanceof Var) {
            use(node);
        } else if (node instanceof Tap tap) {
            tap(tap);
        } else if (node instanceof Expr.Length length) {
            use(length.array());
            require(length.axis() >= 0 && length.axis() < length.array().rank(), "no such axis", length);
        } else if (!(node instanceof Const)) {
            expressionRule.accept(node);
        }
    }

    private void tap(Tap tap) {
        use(tap.array());
        require(Tap.isValid(tap.array(), tap.subscripts(), indexCount), "not a tap", tap);
    }

    private void declare(Object name) {
        require(declared.put(name, current) == null, "declared twice", name);
    }

    private void use(Object name) {
        Scope scope = declared.get(name);
        require(scope != null && !scope.ended, "used outside its scope", name);
    }

    /** Checks that a value is a scalar of this type. */
    public static void expect(Type type, Expr value) {
        require(value.type() == type && value.lanes() == 1, "wrong type", value);
    }

    /** Checks that a variable can take a value. */
    public static void expectFor(Var target, Expr value) {
        require(value.type() == target.type(), "wrong type", value);
        require(value.lanes() == 1 || value.lanes() == target.lanes(), "wrong number of lanes", value);
    }

    public static void require(boolean holds, String problem, Object subject) {
        if (!holds) {
            throw new IllegalStateException("Ill-formed IR, " + problem + ": " + subject);
        }
    }
}
