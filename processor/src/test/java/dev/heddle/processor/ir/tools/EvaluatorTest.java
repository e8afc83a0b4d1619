package dev.heddle.processor.ir.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
    private static final Failure OUTSIDE = new Failure(Failure.Kind.OUT_OF_BOUNDS, "squares", "A.java", 3);

    private final Array.Local squares = new Array.Local("squares", Type.INT, List.of(4));

    private List<Stmt> fill(int count) {
        Builder code = new Builder();
        code.add(new Stmt.Declare(squares));
        code.count(
                "k",
                Const.of(0),
                Const.of(count),
                Const.of(1),
                k -> code.add(new Stmt.Write(squares, List.of(k), Exprs.multiply(k, k), OUTSIDE)));
        return code.statements();
    }

    @Test
    void keepsWhatARunLeaves() {
        Evaluator evaluator = new Evaluator(100);
        evaluator.run(fill(3));
        assertThat(evaluator.contents(squares)).extracting(Const::asInt).containsExactly(0, 1, 4, 0);
    }

    @Test
    void reportsTheFailure() {
        assertThatExceptionOfType(Evaluator.FailedException.class)
                .isThrownBy(() -> new Evaluator(100).run(fill(5)))
                .matches(thrown -> thrown.failure().equals(OUTSIDE));
    }

    @Test
    void stopsEvenAnEmptyLoop() {
        assertThatExceptionOfType(Evaluator.TooLongException.class)
                .isThrownBy(() -> new Evaluator(100).run(List.of(new Stmt.Loop(new Label("forever"), List.of()))));
    }

    @Test
    void printsAsText() {
        assertThat(IrPrinter.print(new Body(fill(3), List.of(Const.of(-0f))))).isEqualTo("""
                  int squares[4]
                  var int k = 0
                  loop k#2
                    if k >= 3
                      break k#2
                    squares[k] := k * k or OUT_OF_BOUNDS at line 3
                    k := k + 1
                  yield -0.0f
                """);
    }
}
