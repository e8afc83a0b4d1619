package dev.heddle.processor.ir.loop;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoopCheckerTest {
    private static final Const ZERO = Const.of(0);

    private final Memory input = Memory.input("input", Type.FLOAT);
    private final Memory output = Memory.global("output", Type.FLOAT);
    private final Var scalar = Var.value("scalar", Type.FLOAT);
    private final Var eight = scalar.withLanes(8);
    private final Var sixteen = scalar.withLanes(16);

    @Test
    void operandsHaveOneNumberOfLanesOrAreScalars() {
        assertRefused(
                "different lanes", load(eight), load(sixteen), new Stmt.Let(sixteen.twin(), Exprs.add(eight, sixteen)));
        assertRefused("number of lanes", load(eight), new Stmt.Let(scalar, eight));
        assertRefused(
                "no such lane", load(eight), new Stmt.Let(scalar, new LoopExpr.Permute(eight, eight, List.of(16))));
    }

    @Test
    void branchesAndIndicesAreScalars() {
        assertRefused("wrong type", load(eight), new Stmt.If(Exprs.less(eight, eight), List.of(), List.of()));
        assertRefused("not an index", load(eight), new LoopStmt.Prefetch(input, Exprs.cast(Type.INT, eight)));
    }

    @Test
    void memoryIsAParameterAndInputsAreOnlyRead() {
        assertRefused("writes an input", load(eight), new LoopStmt.StreamOut(input, ZERO, eight));
        assertRefused("not a parameter", new LoopStmt.Prefetch(Memory.input("other", Type.INT), ZERO));
    }

    @Test
    void callsMatchTheirFunctionsWhichAreCheckedToo() {
        Var parameter = scalar.twin();
        LoopFunction identity =
                new LoopFunction("identity", List.of(parameter), new Body(List.of(), List.of(parameter)));
        LoopFunction stray = new LoopFunction("stray", List.of(), new Body(List.of(), List.of(parameter)));
        assertRefused("wrong type", new LoopStmt.Call(List.of(scalar), identity, List.of(ZERO)));
        assertRefused("number of values", new LoopStmt.Call(List.of(scalar), identity, List.of()));
        assertRefused("outside its scope", new LoopStmt.Call(List.of(scalar), stray, List.of()));
    }

    private Stmt load(Var target) {
        return new LoopStmt.Load(List.of(target), input, ZERO);
    }

    private void assertRefused(String problem, Stmt... statements) {
        assertThatIllegalStateException()
                .isThrownBy(() -> LoopChecker.check(
                        List.of(new LoopEntry("entry", 1, 1, List.of(input, output), List.of(statements)))))
                .withMessageContaining(problem);
    }
}
