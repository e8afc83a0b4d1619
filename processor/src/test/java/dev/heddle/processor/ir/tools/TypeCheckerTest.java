package dev.heddle.processor.ir.tools;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.List;
import org.junit.jupiter.api.Test;

class TypeCheckerTest {
    private final Var value = Var.value("value", Type.INT);
    private final Stmt declaration = new Stmt.Let(value, Const.of(1));
    private final Array.Local array = new Array.Local("array", Type.INT, List.of(2));

    @Test
    void namesAreUsedOnlyInTheirScope() {
        Label label = new Label("done");
        assertRefused("outside its scope", new Stmt.Let(value, value));
        assertRefused(
                "outside its scope", new Stmt.Block(label, List.of(declaration)), new Stmt.Let(value.twin(), value));
        assertRefused("outside its scope", new Stmt.Block(label, List.of()), new Stmt.Break(label));
        assertRefused("outside its scope", new Stmt.Read(value, array, List.of(Const.of(0)), null));
    }

    @Test
    void namesAreDeclaredOnce() {
        assertRefused("declared twice", new Stmt.If(Const.TRUE, List.of(declaration), List.of(declaration)));
    }

    @Test
    void statementsGetTheirTypes() {
        assertRefused("wrong type", new Stmt.Let(value, Const.of(1L)));
        assertRefused("wrong type", new Stmt.If(Const.of(1), List.of(), List.of()));
        assertRefused(
                "wrong type", new Stmt.Declare(array), new Stmt.Write(array, List.of(Const.of(0L)), Const.of(1), null));
        assertRefused("number of subscripts", new Stmt.Declare(array), new Stmt.Read(value, array, List.of(), null));
        assertRefused("not mutable", declaration, new Stmt.Assign(value, Const.of(2)));
    }

    private static void assertRefused(String problem, Stmt... statements) {
        assertThatIllegalStateException()
                .isThrownBy(() -> TypeChecker.check(new Body(List.of(statements), List.of()), List.of()))
                .withMessageContaining(problem);
    }
}
