package dev.heddle.processor.ir.tools;

import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Runs IR at compile time, for the initialisers of constants and tables. Variables and local arrays keep their last
 * values, so that they can be read afterwards and by later runs.
 */
public class Evaluator {
    /** Java would have thrown. */
    public static final class FailedException extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final transient Failure failure;

        public FailedException(Failure failure) {
            super(failure.toString());
            this.failure = failure;
        }

        public Failure failure() {
            return failure;
        }
    }

    /** The budget ran out. */
    public static final class TooLongException extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooLongException() {
            super("the evaluation takes too many steps");
        }
    }

    private final Map<Var, Const> variables = new HashMap<>();
    private final Map<Array.Local, Const[]> arrays = new HashMap<>();
    private long stepsLeft;

    /** The budget covers all runs. A step is a statement, a turn of a loop, or a cell of a new array. */
    public Evaluator(long steps) {
        stepsLeft = steps;
    }

    public final void set(Var variable, Const value) {
        variables.put(variable, value);
    }

    public final List<Const> run(Body body) {
        run(body.statements());
        return values(body.results());
    }

    public final void run(List<Stmt> statements) {
        if (execute(statements) != null) {
            throw new IllegalArgumentException("a break leaves the statements");
        }
    }

    /** The array's cells in row-major order. */
    public final List<Const> contents(Array.Local array) {
        return List.of(cells(array));
    }

    public final Const value(Expr expression) {
        if (expression instanceof Const constant) {
            return constant;
        } else if (expression instanceof Var variable) {
            return Objects.requireNonNull(variables.get(variable), () -> variable + " has no value");
        }
        return expression.operands().isEmpty()
                ? input(expression)
                : Arithmetic.apply(expression, values(expression.operands()));
    }

    /** A tap or a length, which only a subclass that has the kernel's arguments can give. */
    protected Const input(Expr leaf) {
        throw new IllegalArgumentException(leaf + " has no value at compile time");
    }

    /** A cell of an array parameter, or null where reading it fails. As {@link #input}, it is left to a subclass. */
    protected @Nullable Const cell(Array.Parameter array, List<Const> subscripts) {
        throw new IllegalArgumentException(array.name() + " has no cells at compile time");
    }

    /** Whether a read of the tap's cell succeeds. As {@link #input}, it is left to a subclass. */
    protected boolean isReadable(Tap tap) {
        throw new IllegalArgumentException(tap.array().name() + " has no cells at compile time");
    }

    private List<Const> values(List<Expr> expressions) {
        List<Const> values = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            values.add(value(expression));
        }
        return values;
    }

    /** Gives the label that is being left, or null at the end of the list. */
    private @Nullable Label execute(List<Stmt> statements) {
        for (Stmt statement : statements) {
            spend(1);
            Label left = execute(statement);
            if (left != null) {
                return left;
            }
        }
        return null;
    }

    private @Nullable Label execute(Stmt statement) {
        if (statement instanceof Stmt.If branch) {
            return execute(value(branch.condition()).asBoolean() ? branch.ifTrue() : branch.ifFalse());
        } else if (statement instanceof Stmt.Block block) {
            Label left = execute(block.body());
            return left == block.label() ? null : left;
        } else if (statement instanceof Stmt.Loop loop) {
            Label left = null;
            while (left == null) {
                spend(1);
                left = execute(loop.body());
            }
            return left == loop.label() ? null : left;
        } else if (statement instanceof Stmt.Break leave) {
            return leave.label();
        }
        perform(statement);
        return null;
    }

    private void perform(Stmt statement) {
        if (statement instanceof Stmt.Let let) {
            set(let.target(), value(let.value()));
        } else if (statement instanceof Stmt.Assign assign) {
            set(assign.target(), value(assign.value()));
        } else if (statement instanceof Stmt.Read read) {
            set(read.target(), read(read));
        } else if (statement instanceof Stmt.Declare declare) {
            spend(declare.array().size());
            Const[] cells = new Const[declare.array().size()];
            Arrays.fill(cells, Const.zero(declare.array().type()));
            arrays.put(declare.array(), cells);
        } else if (statement instanceof Stmt.Write write) {
            cells(write.array())[position(write.array(), write.subscripts(), write)] = value(write.value());
        } else if (statement instanceof Stmt.Divide divide) {
            Const divisor = value(divide.divisor());
            require(divisor.bits() != 0, divide);
            set(divide.target(), Arithmetic.binary(divide.op(), value(divide.dividend()), divisor));
        } else if (statement instanceof Stmt.Check check) {
            require(value(check.condition()).asBoolean(), check);
        } else if (statement instanceof Stmt.CheckTap check) {
            require(isReadable(check.tap()), check);
        } else if (!(statement instanceof Stmt.Line)) {
            throw new IllegalArgumentException(statement + " cannot run at compile time");
        }
    }

    private Const read(Stmt.Read read) {
        if (read.array() instanceof Array.Table table) {
            return table.values().get(position(table, read.subscripts(), read));
        } else if (read.array() instanceof Array.Local local) {
            return cells(local)[position(local, read.subscripts(), read)];
        }
        Const cell = cell((Array.Parameter) read.array(), values(read.subscripts()));
        require(cell != null, read);
        return Objects.requireNonNull(cell);
    }

    private int position(Array.Fixed array, List<Expr> subscripts, Stmt access) {
        OptionalInt position = array.position(values(subscripts));
        require(position.isPresent(), access);
        return position.getAsInt();
    }

    private Const[] cells(Array.Local array) {
        return Objects.requireNonNull(arrays.get(array), () -> array.name() + " is not declared");
    }

    private static void require(boolean holds, Stmt statement) {
        if (!holds) {
            throw new FailedException(
                    Objects.requireNonNull(statement.failure(), "a statement that cannot fail has failed"));
        }
    }

    private void spend(long steps) {
        stepsLeft -= steps;
        if (stepsLeft < 0) {
            throw new TooLongException();
        }
    }
}
